package host_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/anole/anole/host"
)

// lines repeats a format whose two numbers are that of the line, and one that looks random.
func lines(count int, format string) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format+"\n", n, n*37%101)
	}
	return text.String()
}

func TestARowOfALongTableComesWithItsHeader(t *testing.T) {
	const header = "| Pier | Berths |\n|---|---|"
	page := "# Port\n\n" + header + "\n" + lines(200, "| Pier %d | %d |") + "| Herring Quay | 12 |\n\nThe end.\n"
	files := map[string]string{"port.md": page}
	// Beside short notes, a chunk of figures scores little.
	for n := range 40 {
		files[fmt.Sprint(n, ".md")] = fmt.Sprint("Note ", n, " may wait.")
	}
	k := newKB(t, files)
	k.ingest(hashed, ".")
	reply := k.search(host.SearchRequest{Query: "how many berths has Herring Quay", Brief: true})
	if len(reply.Results) == 0 || reply.Corrections != nil {
		t.Fatalf("%+v", reply)
	}
	hit := reply.Results[0]
	rows := strings.Join(strings.Split(page, "\n")[hit.Lines[0]-1:hit.Lines[1]], "\n")
	if hit.Text != header+"\n"+rows || !strings.Contains(rows, "Herring") || strings.Contains(rows, "Berths") {
		t.Errorf("%s is quoted as %q", hit.Citation, hit.Text)
	}
	if read := k.read(hit.Citation); read.Text != rows || read.TableHeader != header {
		t.Errorf("%s reads as %q under %q", hit.Citation, read.Text, read.TableHeader)
	}
	byHeader := k.search(host.SearchRequest{Query: "berths", Mode: "fulltext", TopK: 50}).Results
	if len(byHeader) != k.read("port.md").Chunks {
		t.Errorf("the header's word finds only %d chunks", len(byHeader))
	}
}

func TestTablesSideBySideAreCitedApart(t *testing.T) {
	k := newKB(t, map[string]string{"a.csv": "Tree,Age,,Bird,Eggs\n" + lines(300, "oak %[1]d,%[2]d,,owl %[1]d,%[2]d")})
	k.ingest(hashed, ".")
	for _, hit := range k.search(host.SearchRequest{Query: "oak owl", TopK: 100}).Results {
		if got := k.read(hit.Citation).Text; got != hit.Text {
			t.Errorf("%s reads as %d bytes, and its hit has %d", hit.Citation, len(got), len(hit.Text))
		}
	}
}

func TestAnAddedRowEmbedsOnlyItsChunk(t *testing.T) {
	files := map[string]string{
		"a.csv": "Tree,Age\n" + lines(2000, "oak %d,%d"),
		"a.log": lines(2000, "10:00:00 job %d took %d"),
	}
	k := newKB(t, files)
	k.ingest(hashed, ".")
	for name, text := range files {
		k.write(name, text+"elm,3\n")
		if reply := k.ingest(hashed, "."); reply.EmbeddingsGenerated < 1 || reply.EmbeddingsGenerated > 2 {
			t.Errorf("%s: %+v", name, reply)
		}
	}
}
