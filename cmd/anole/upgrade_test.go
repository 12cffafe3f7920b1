package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

const statuses = "../../testdata/stored/statuses"

// oldFolder returns the files that the fixture was made from.
func oldFolder(t *testing.T) string {
	archive, err := txtar.ParseFile(statuses + "/files.txtar")
	must(t, err)
	picture, err := os.ReadFile(tinyCLIP + "/wide.png")
	must(t, err)
	files := map[string]string{"docs/pic.png": string(picture), "docs/broken.md": "\x00\x01\x02"}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	return testenv.Folder(t, files)
}

func listed(t *testing.T, dir string) (ids []string) {
	for _, doc := range reply[host.ListReply](t, command(dir, "list")).Documents {
		ids = append(ids, doc.DocID)
	}
	return ids
}

// opensWhole checks that the fixture has all its documents and vectors.
func opensWhole(t *testing.T, dir string) {
	t.Helper()
	want := strings.Fields("docs/.private/note.md docs/broken.md docs/ignored.md docs/key.txt docs/page.md docs/pic.png plan web:/open")
	if got := listed(t, dir); !slices.Equal(got, want) {
		t.Errorf("it has %q", got)
	}
	for query, id := range map[string]string{"harbour at dusk": "docs/pic.png", "elm": "web:/open", "ash": "docs/broken.md"} {
		found := reply[host.SearchReply](t, command(dir, "search", query, "-k=1", "--search-mode=vector"))
		if hit := found.Results[0]; hit.Document.DocID != id || (hit.Stale != "") != (query == "ash") {
			t.Errorf("%s: %+v", query, hit)
		}
	}
	reply[any](t, command(dir, "doctor"))
}

func TestFirstSyncAfterAnUpgrade(t *testing.T) {
	export, err := filepath.Abs(statuses + "/export.anole")
	must(t, err)
	for name, begin := range map[string]func(dir string){
		"store":  func(dir string) { must(t, os.CopyFS(filepath.Join(dir, ".anole"), os.DirFS(statuses+"/store"))) },
		"export": func(dir string) { reply[any](t, command(dir, "import", export)) },
	} {
		dir := oldFolder(t)
		begin(dir)
		opensWhole(t, dir)

		// It removes what the release should not have kept, reads one page with a newer loader, and embeds nothing.
		// Nobody has trusted the captioner here, so a caption that is found afterwards is the stored one.
		for _, c := range []struct {
			command            string
			processed, removed int
		}{{"sync", 1, 3}, {"rebuild", 2, 0}} {
			var r host.IngestReply
			out, _ := command(dir, c.command, "--json").Output() // One file is broken.
			must(t, json.Unmarshal(out, &r))
			if r.DocumentsProcessed != c.processed || r.DocumentsRemoved != c.removed || r.EmbeddingsGenerated != 0 || r.DocumentErrors != 1 {
				t.Errorf("%s, %s: %+v", name, c.command, r)
			}
			if got := listed(t, dir); !slices.Equal(got, strings.Fields("docs/broken.md docs/page.md docs/pic.png plan web:/open")) {
				t.Errorf("%s, %s: it has %q", name, c.command, got)
			}
			if text := reply[host.ReadReply](t, command(dir, "read", "pic.png")).Text; text != "A harbour at dusk\ngreenhouse" {
				t.Errorf("%s, %s: the picture has %q", name, c.command, text)
			}
			store, err := os.ReadFile(filepath.Join(dir, ".anole/store.db"))
			if err != nil || regexp.MustCompile("quince|medlar|tansy|sorrel").Match(store) {
				t.Errorf("%s, %s: removed text is still stored (%v)", name, c.command, err)
			}
		}
	}
}

func TestClusterThatAReleaseWroteStillOpens(t *testing.T) {
	for _, release := range []string{statuses, "../../testdata/stored/2"} {
		t.Run(path.Base(release), func(t *testing.T) { opensInCluster(t, release) })
	}
}

// opensInCluster sends the requests that a release once sent, and opens what they leave.
func opensInCluster(t *testing.T, release string) {
	dir := oldFolder(t)
	address := testenv.Cluster(t, dir)
	requests, err := os.ReadFile(release + "/opensearch.jsonl")
	must(t, err)
	for line := range strings.Lines(strings.ReplaceAll(string(requests), "fixture", path.Base(address))) {
		var r struct{ Method, Path, Body string }
		must(t, json.Unmarshal([]byte(line), &r))
		request, err := http.NewRequest(r.Method, "http://"+os.Getenv(testenv.ClusterVariable)+r.Path, strings.NewReader(r.Body))
		must(t, err)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		must(t, response.Body.Close())
		if response.StatusCode >= http.StatusMultipleChoices {
			t.Fatalf("%s %s: %s", r.Method, r.Path, response.Status)
		}
	}
	t.Setenv("ANOLE_DB", address)
	t.Setenv("ANOLE_ROOT", dir)
	opensWhole(t, dir)
	if r := reply[host.IngestReply](t, command(dir, "ingest", "docs/page.md")); r.DocumentErrors != 0 || r.EmbeddingsGenerated != 0 {
		t.Errorf("%+v", r)
	}
}
