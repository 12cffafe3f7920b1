package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

// TestPageInABrowser runs the tests in testdata/page, which start anole ui themselves.
func TestPageInABrowser(t *testing.T) {
	testenv.NodePackage(t, "playwright-core")
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		testenv.Lacks(t, "there is no chromium")
	}
	// The tiny model of pictures needs ONNX Runtime, which comes with the default model's download.
	needModel(t)

	for _, backend := range []string{"folder", "opensearch"} {
		t.Run(backend, func(t *testing.T) {
			w := sampleWorkspace(t)
			if backend == "opensearch" {
				w.setenv("ANOLE_DB", testenv.Cluster(t, w.dir))
			}
			for _, name := range []string{"wide.png", "tall.png"} {
				w.write("docs/"+name, testenv.Read(t, filepath.Join(tinyCLIP, name)))
			}
			w.write("anole.toml", fmt.Sprintf(`mode = "multimodal"
embedder.plugin = "hash"
captioner.plugin = "none"
image_embedder.model = %q
fulltext.fuzzy = true
`, absolute(t, tinyCLIP)))
			w.setenv("ANOLE", binary)
			w.setenv("CHROMIUM", chromium)
			w.setenv("ANOLE_TOKEN", "sesame")
			w.tool("node", "--test-reporter=spec", absolute(t, "testdata/page/page.test.cjs"))
		})
	}
}

// get returns the status and the body of a GET.
func get(t *testing.T, url string) (int, string) {
	t.Helper()
	response, err := http.Get(url)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(body)
}

func TestPageNeedsItsTokenAndWritesNothing(t *testing.T) {
	t.Parallel()
	w := sampleWorkspace(t)
	w.ingest("docs", "--embedder", "none")
	before := testenv.Read(t, w.path(".anole/store.db"))
	w.setenv("ANOLE_TOKEN", "sesame")
	url := listen(t, w.command("ui"))

	for want, headers := range map[int][]string{
		http.StatusUnauthorized: nil,
		http.StatusForbidden:    {"Authorization", "Bearer sesame", "Origin", "https://example.com"},
		http.StatusOK:           {"Authorization", "Bearer sesame"},
	} {
		status, body := post(url+"api/search?q=keys", "", headers...)
		if status != want {
			t.Errorf("%q: %d %s", headers, status, body)
		}
	}
	if testenv.Read(t, w.path(".anole/store.db")) != before {
		t.Error("the database was written")
	}
}

func TestPageShowsOnlyWhatWasShared(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, map[string]string{
		"shared/note.md":      "See [the diary](../private/diary.md).",
		"shared/salaries.md":  "Salaries.",
		"shared/.anoleignore": "salaries.md",
		"private/diary.md":    "---\nmood: low\n---\nDear diary.",
		"private/.hidden.md":  "Hidden.",
	})
	w.ingest("shared", "private", "--embedder", "none")
	local := listen(t, w.command("ui", "shared"))
	proxied := listen(t, w.command("ui", "shared", "--allow-host", "notes.example.org"))

	for _, route := range []string{"documents", "facets", "unread", "status", "document?doc=shared/note.md"} {
		status, body := get(t, local+"api/"+route)
		if status != http.StatusOK || matches(`/private|private/|mood`, body) {
			t.Errorf("%s: %d %s", route, status, body)
		}
	}
	for _, route := range []string{"document?doc=private/diary.md", "original?doc=shared/note.md"} {
		status, body := get(t, local+"api/"+route)
		if status != http.StatusNotFound {
			t.Errorf("%s: %d %s", route, status, body)
		}
	}
	for url, namesIgnoredFiles := range map[string]bool{local: true, proxied: false} {
		_, body := get(t, url+"api/unread")
		if strings.Contains(body, "salaries.md") != namesIgnoredFiles {
			t.Errorf("%s: %s", url, body)
		}
	}
}

// A pageNode is an element of a document, as the page is sent it.
type pageNode struct {
	Tag, Text string
	Number    int
	Children  []pageNode
}

func (n pageNode) text() string {
	text := n.Text
	for _, child := range n.Children {
		text += child.text()
	}
	return text
}

// TestPageNumbersTheRowsOfALongSheet reads the middle of a sheet that is too long to be parsed from its start.
func TestPageNumbersTheRowsOfALongSheet(t *testing.T) {
	t.Parallel()
	var sheet strings.Builder
	sheet.WriteString("Row,Remark\n")
	for row := 2; row <= 9000; row++ {
		if row%7 != 0 {
			fmt.Fprintf(&sheet, "%d,%d bags of flour from the mill", row, row)
		}
		sheet.WriteString("\n")
	}
	w := newWorkspace(t, map[string]string{"stock.csv": sheet.String()})
	w.ingest(".", "--embedder", "none")
	_, body := get(t, listen(t, w.command("ui"))+"api/document?doc=stock.csv:6000")

	var doc struct{ Nodes []pageNode }
	must(t, json.Unmarshal([]byte(body), &doc))
	if len(doc.Nodes) != 1 || len(doc.Nodes[0].Children) < 100 {
		t.Fatalf("not one long table: %.500s", body)
	}
	rows := doc.Nodes[0].Children
	if rows[0].text() != "RowRemark" {
		t.Errorf("the header is %q", rows[0].text())
	}
	for _, row := range rows[1:] {
		if row.Children[0].text() != fmt.Sprint(row.Number) {
			t.Fatalf("row %d has %q", row.Number, row.text())
		}
	}
}

func TestPageKeepsItsPlaceInAChangedDocument(t *testing.T) {
	t.Parallel()
	var book strings.Builder
	for n := range 200 {
		fmt.Fprintf(&book, "## Part\n\nNumber%dx. %s\n\n", n, strings.Repeat("Nothing much happens here. ", 30))
	}
	w := newWorkspace(t, map[string]string{"book.md": book.String()})
	w.ingest(".", "--embedder", "none")
	url := listen(t, w.command("ui")) + "api/document?doc=book.md&chunks=100-100&sum=outdated"

	for place, want := range map[string]string{
		"":                  "Number100x",
		"&at=book.md:723":   "Number180x",
		"&at=book.md:9999":  "Number100x",
		"&heading=part-190": "Number190x",
	} {
		_, body := get(t, url+place)
		if !strings.Contains(body, want) || !strings.Contains(body, `"has_changed":true`) {
			t.Errorf("%q does not show %s as changed: %.200s", place, want, body)
		}
	}
}
