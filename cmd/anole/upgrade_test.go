package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// Each folder in testdata/stored was written by a release, and is never made again.
const (
	storedFixtures = "../../testdata/stored"
	// statusFixture has a document in each state that its release could record.
	statusFixture = storedFixtures + "/statuses"
)

func TestWhatReleasesStoredStillOpens(t *testing.T) {
	t.Parallel()
	databases, _ := filepath.Glob(storedFixtures + "/*/database")
	if len(databases) == 0 {
		t.Fatal("no fixtures")
	}
	for _, database := range databases {
		release := absolute(t, filepath.Dir(database))
		name := filepath.Base(release)
		t.Run(name+"/database", func(t *testing.T) {
			w := newWorkspace(t, nil)
			must(t, os.CopyFS(w.path(".anole"), os.DirFS(database)))
			w.checkStillWorks()
		})

		// A release has an export and a plugin only if their formats are new.
		export := filepath.Join(release, "export.anole")
		if _, err := os.Stat(export); err != nil {
			continue
		}
		t.Run(name+"/export", func(t *testing.T) {
			w := newWorkspace(t, nil)
			w.run("import", export)
			w.checkStillWorks()
		})
		t.Run(name+"/plugin", func(t *testing.T) {
			w := newWorkspace(t, nil)
			must(t, os.CopyFS(w.path("docs"), os.DirFS(filepath.Join(release, "docs"))))
			plugin := filepath.Join(release, "calendar.wasm")
			w.conforms(plugin, "docs/office.ics")
			w.install(plugin)
			w.ingest("docs", "--embedder=hash", "--meta=team=ops")
			w.checkStillWorks()
		})
	}
}

// checkStillWorks searches a release's documents, and has the plugin that it stored read a new file.
func (w *workspace) checkStillWorks() {
	finds := func(query, citation string) {
		for _, mode := range []string{"fulltext", "vector"} {
			found := w.search(query, "-k=1", "--search-mode", mode, "--filter=team=ops")
			if !strings.HasPrefix(firstHit(found).Citation, citation) || len(found.Warnings) > 0 {
				w.Errorf("%s, %s: %+v", query, mode, found)
			}
		}
	}
	finds("rotate the signing keys", "docs/keys.md:")
	finds("lifts", "docs/office.ics")

	w.write("docs/new.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Regatta\nEND:VEVENT\nEND:VCALENDAR\n")
	w.ingest("docs/new.ics", "--meta=team=ops")
	finds("regatta", "docs/new.ics")
	w.run("doctor")
}

// statusWorkspace has the files that statusFixture was made from.
func statusWorkspace(t *testing.T) *workspace {
	archive, err := txtar.ParseFile(statusFixture + "/files.txtar")
	must(t, err)
	files := map[string]string{
		"docs/pic.png":   testenv.Read(t, tinyCLIP+"/wide.png"),
		"docs/broken.md": "\x00\x01\x02",
	}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return newWorkspace(t, files)
}

// checkListed compares the ids of the documents with those in a list that is separated by spaces.
func (w *workspace) checkListed(want string) {
	w.Helper()
	var ids []string
	for _, doc := range reply[host.ListReply](w.T, w.command("list")).Documents {
		ids = append(ids, doc.DocID)
	}
	if !slices.Equal(ids, strings.Fields(want)) {
		w.Errorf("it has %q, want %s", ids, want)
	}
}

// checkStatusFixture checks that the fixture has opened with all its documents and vectors.
func (w *workspace) checkStatusFixture() {
	w.Helper()
	w.checkListed("docs/.private/note.md docs/broken.md docs/ignored.md docs/key.txt docs/page.md docs/pic.png " +
		"plan web:/open")
	for _, c := range []struct {
		query, id string
		isStale   bool
	}{
		{"harbour at dusk", "docs/pic.png", false},
		{"elm", "web:/open", false},
		{"ash", "docs/broken.md", true},
	} {
		hit := firstHit(w.search(c.query, "-k=1", "--search-mode=vector"))
		if hit.Document.DocID != c.id || (hit.Stale != "") != c.isStale {
			w.Errorf("%s: %+v", c.query, hit)
		}
	}
	w.run("doctor")
}

// The first sync removes what the release should not have kept, reads one page with a newer loader, and embeds nothing.
func TestFirstSyncAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	t.Run("store", func(t *testing.T) {
		w := statusWorkspace(t)
		must(t, os.CopyFS(w.path(".anole"), os.DirFS(statusFixture+"/store")))
		w.checkFirstSync()
	})
	t.Run("export", func(t *testing.T) {
		w := statusWorkspace(t)
		w.run("import", absolute(t, statusFixture+"/export.anole"))
		w.checkFirstSync()
	})
}

func (w *workspace) checkFirstSync() {
	w.checkStatusFixture()
	for _, c := range []struct {
		command            string
		processed, removed int
	}{
		{"sync", 1, 3},
		{"rebuild", 2, 0},
	} {
		var r host.IngestReply
		attempt(w.T, w.command(c.command), &r) // One file is broken.
		if r.DocumentsProcessed != c.processed || r.DocumentsRemoved != c.removed ||
			r.EmbeddingsGenerated != 0 || r.DocumentErrors != 1 {
			w.Errorf("%s: %+v", c.command, r)
		}
		w.checkListed("docs/broken.md docs/page.md docs/pic.png plan web:/open")

		// Nobody has trusted the captioner here, so this caption can only be the stored one.
		text := reply[host.ReadReply](w.T, w.command("read", "pic.png")).Text
		if text != "A harbour at dusk\ngreenhouse" {
			w.Errorf("%s: the picture has %q", c.command, text)
		}
		if matches("quince|medlar|tansy|sorrel", testenv.Read(w, w.path(".anole/store.db"))) {
			w.Errorf("%s: removed text is still stored", c.command)
		}
	}
}

func TestClusterThatAReleaseWroteStillOpens(t *testing.T) {
	t.Parallel()
	for _, release := range []string{"statuses", "2"} {
		t.Run(release, func(t *testing.T) {
			w := statusWorkspace(t)
			address := testenv.Cluster(t, w.dir)
			recorded := testenv.Read(t, filepath.Join(storedFixtures, release, "opensearch.jsonl"))
			replayRequests(t, strings.ReplaceAll(recorded, "fixture", path.Base(address)))

			w.setenv("ANOLE_DB", address)
			w.setenv("ANOLE_ROOT", w.dir)
			w.checkStatusFixture()
			if r := w.ingest("docs/page.md"); r.DocumentErrors != 0 || r.EmbeddingsGenerated != 0 {
				t.Errorf("%+v", r)
			}
		})
	}
}

// replayRequests sends OpenSearch the requests that a release once sent. Each is a line of JSON.
func replayRequests(t *testing.T, lines string) {
	origin := "http://" + os.Getenv(testenv.ClusterVariable)
	for line := range strings.Lines(lines) {
		var r struct{ Method, Path, Body string }
		must(t, json.Unmarshal([]byte(line), &r))
		request, err := http.NewRequest(r.Method, origin+r.Path, strings.NewReader(r.Body))
		must(t, err)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		must(t, response.Body.Close())
		if response.StatusCode >= http.StatusMultipleChoices {
			t.Fatalf("%s %s: %s", r.Method, r.Path, response.Status)
		}
	}
}
