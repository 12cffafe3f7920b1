package host_test

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/sdk"
)

// zipLoader reads a *.pack file, which is a ZIP archive, and returns each member as a part. The member "comment" is
// instead the archive's own text, and "convert" its conversion to Markdown. A file that says "endless" contains itself.
func zipLoader() sdk.Loader {
	load := func(_ sdk.Settings, f sdk.File) (docs []sdk.Document, _ error) {
		if string(f.Data) == "endless" {
			return []sdk.Document{{Part: &sdk.Part{Name: "again.pack", Data: f.Data}}}, nil
		}
		archive, err := zip.NewReader(bytes.NewReader(f.Data), int64(len(f.Data)))
		if err != nil {
			return nil, sdk.Errorf(sdk.Damaged, "%v", err)
		}
		for _, member := range archive.File {
			r, _ := member.Open()
			data, _ := io.ReadAll(r)
			doc := sdk.Document{
				Part:     &sdk.Part{Name: member.Name, Data: data},
				Metadata: map[string]any{"packed": true},
				Date:     time.Date(2021, 5, 4, 0, 0, 0, 0, time.UTC),
			}
			switch member.Name {
			case "comment":
				doc = sdk.Document{Text: string(data)}
			case "convert":
				doc.Part = &sdk.Part{Extension: ".md", Data: data}
			}
			docs = append(docs, doc)
		}
		return docs, nil
	}
	return sdk.Loader{Info: sdk.Info{Name: "pack"}, Match: []string{"*.pack"}, Load: load}
}

func TestPartsAreCitedReadAndFiltered(t *testing.T) {
	k := newKB(t, map[string]string{
		"a.pack": zipOf("comment", "oak note", "notes/a.md", "# Elm\n\noak elm", "notes/a.md", "oak twin",
			`..\in.pack`, zipOf("plan.book", "one:ash|oak yew")),
		"b.pack": zipOf("convert", "# Fir\n\noak fir"),
	})
	k.expect(k.ingest(hashed, "."), counts{processed: 5, embedded: 6})
	for word, want := range map[string]string{
		"note": "a.pack#chunk=0", "elm": "a.pack#notes/a.md:1-3", "twin": "a.pack#notes/a.md (2):1-1",
		"yew": "a.pack#in.pack#plan.book#one#page=2", "fir": "b.pack:1-3",
	} {
		hit := k.search(host.SearchRequest{Query: `"oak ` + word + `"`}).Results[0]
		if hit.Citation != want || !strings.Contains(k.read(hit.Citation).Text, word) {
			t.Errorf("%s is cited as %s, want %s", word, hit.Citation, want)
		}
		if word != "note" && (hit.Document.Date != "2021-05-04" || hit.Metadata["packed"] != true) {
			t.Errorf("%s has inherited nothing: %+v", word, hit)
		}
	}
	for source, want := range map[string]int{
		"a.pack#notes/a.md": 1, "a.pack#notes": 2, "a.pack#in.pack": 1, "a.pack": 4,
	} {
		within := k.search(host.SearchRequest{Query: "oak", Mode: "fulltext", Source: source}).Results
		without := k.search(host.SearchRequest{Query: "oak", Mode: "fulltext", ExcludeSource: source}).Results
		listed, err := k.List(t.Context(), host.ListRequest{Source: source})
		must(t, err)
		if len(within) != want || len(without) != 5-want || len(listed.Documents) != want {
			t.Errorf("%s admits %d, excludes all but %d, and lists %d",
				source, len(within), len(without), len(listed.Documents))
		}
	}
	k.expect(k.ingest(hashed, "."), counts{unchanged: 5})
	k.delete("a.pack")
	k.finds("oak", "b.pack")
}

func TestAPartFailsOrIsSkippedAlone(t *testing.T) {
	big := strings.Repeat("x ", 450_000)
	k := newKB(t, map[string]string{
		".anoleignore": "drafts/\n",
		"a.pack": zipOf(
			"good.md", "oak", "later.md", "walnut",
			// These are skipped.
			"a.bin", "oak", ".hidden/a.md", "oak", "passwords.csv", "oak,1", "drafts/a.md", "oak",
			"key.txt", "oak "+privateKey,
			// These fail, but for 1.txt to 4.txt. With 5.txt, the parts together are too large.
			"bad.pack", "junk", "loop.pack", "endless", "huge.txt", big+big,
			"1.txt", big, "2.txt", big, "3.txt", big, "4.txt", big, "5.txt", big,
		),
	})
	for range 2 {
		reply := k.ingest(settings{"embedder.plugin": "none", "max_file_mb": 1}, ".")
		for _, want := range []string{
			"#bad.pack: ", "#again.pack: it lies over 6", "#huge.txt: too large", "#5.txt: too large",
		} {
			if !strings.Contains(reasons(reply.Errors), want) || len(reply.Errors) != 4 {
				t.Errorf("%q is not among the errors:\n%s", want, reasons(reply.Errors))
			}
		}
		if skipped := reasons(reply.Skipped); strings.Count(skipped, "a.pack#") != 5 {
			t.Errorf("these were skipped:\n%s", skipped)
		}
	}
	k.finds("oak", "a.pack#good.md")

	k.write(".anoleignore", "later.md\n")
	k.sync()
	k.finds("walnut")
	k.finds("oak", "a.pack#drafts/a.md", "a.pack#good.md")
	if k.isOnDisk("walnut") {
		t.Error("a part that is now ignored is still on the disk")
	}
}

func TestEachFileTypeMayHaveItsChunker(t *testing.T) {
	text := strings.Repeat("oak ", 100)
	k := newKB(t, map[string]string{"a.log": text, "a.md": text, "a.pack": zipOf("b.LOG", text)})
	k.ingest(hashed, ".")
	forLogs := settings{"chunkers.words.match": "*.log", "chunkers.words.size": 50, "chunkers.words.overlap": 0}
	reply := k.ingest(forLogs, ".")
	if reply.DocumentsProcessed != 2 || reply.DocumentsUnchanged != 1 {
		t.Errorf("%+v", reply)
	}
	for name, want := range map[string]int{"a.log": 2, "a.md": 1, "a.pack#b.LOG": 2} {
		if got := k.read(name).Chunks; got != want {
			t.Errorf("%s has %d chunks, want %d", name, got, want)
		}
	}
}

func TestAFileIsReadAgainWhenTheLoaderThatPassedItOnChanges(t *testing.T) {
	k := newKB(t, map[string]string{"a.csv": "<!DOCTYPE html><html><p>oak</p></html>"})
	k.expect(k.ingest(hashed, "."), counts{processed: 1, embedded: 1})
	k.expect(k.ingest(hashed, "."), counts{unchanged: 1})
	k.expect(k.ingest(settings{"loaders.table.separator": ";"}, "."), counts{processed: 1})
}

func TestANewRuleReachesThePartsOfAFileThatIsNotLoadedAgain(t *testing.T) {
	pack := zipOf("a.md", "oak", "b.md", "oak", "drafts/c.md", "oak zq7xk9")
	k := newKB(t, map[string]string{"broken.pack": pack, "thinned.pack": pack})
	k.ingest(hashed, ".")
	k.delete("thinned.pack#a.md")
	k.write("broken.pack", "junk")
	k.write(".anoleignore", "drafts/\n")
	for range 2 {
		k.sync()
		k.finds("oak", "broken.pack#a.md", "broken.pack#b.md", "thinned.pack#b.md")
	}
	if k.isOnDisk("zq7xk9") {
		t.Error("the text of the ignored parts is on the disk")
	}
}

func TestDeletingAPartTakesThoseWithinIt(t *testing.T) {
	mail := zipOf("comment", "oak note", "plan.md", "oak plan")
	k := newKB(t, map[string]string{"a.pack": zipOf("mail.pack", mail, "mail.pack.md", "oak")})
	k.ingest(hashed, ".")
	k.delete("a.pack#mail.pack")
	k.finds("oak", "a.pack#mail.pack.md")
}
