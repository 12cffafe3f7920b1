package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
)

func TestTeammateImportsAndFindsTheSame(t *testing.T) {
	w := indexed(t, t.TempDir(), 40)
	deleted, edited := w.pick(), w.pick()
	was := maps.Clone(w.files)
	w.write(edited)
	w.run("sync")
	w.run("delete", deleted)
	w.run("export", "kb.anole")
	file, err := os.ReadFile(w.path("kb.anole"))
	must(t, err)
	unpack, _ := zstd.NewReader(nil)
	plain, err := unpack.DecodeAll(file[bytes.IndexByte(file, '\n')+1:], nil)
	must(t, err)
	has := func(text string) bool { return bytes.Contains(plain, []byte(text[len(text)-16:])) }
	if has(was[deleted]) || has(was[edited]) || !has(w.files[edited]) {
		t.Error("the export has deleted text, or lacks the present one")
	}

	theirs := testenv.Folder(t, map[string]string{
		"cut": string(file[:len(file)-9]), "newer": strings.Replace(string(file), "export 1", "export 2", 1), "other": "# Notes",
	})
	for name, code := range map[string]string{"cut": fault.InvalidArgument, "newer": fault.DatabaseVersion, "other": fault.InvalidArgument, "none": fault.NotFound} {
		e := attempt(t, command(theirs, "import", name), nil)
		if _, err := os.Stat(filepath.Join(theirs, ".anole")); e.Code != code || err == nil {
			t.Errorf("%s: %+v, or a database was left", name, e)
		}
	}
	reply[any](t, command(theirs, "import", w.path("kb.anole")))
	same(t, dump(t, filepath.Join(theirs, ".anole")), w.stored())
	results := func(dir string) (found []string) {
		for _, r := range reply[host.SearchReply](t, command(dir, "search", "moss fern rain", "-k=10", "--search-mode=vector")).Results {
			found = append(found, fmt.Sprint(r.Document.ID, r.Citation))
		}
		return found
	}
	if got, want := results(theirs), results(w.dir); len(got) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if e := attempt(t, command(theirs, "import", w.path("kb.anole")), nil); !strings.Contains(e.Message, "already holds") {
		t.Errorf("a database was replaced unasked: %+v", e)
	}
	if e := attempt(t, command(theirs, "export", "other"), nil); !strings.Contains(e.Message, "not an export") {
		t.Errorf("a file was replaced: %+v", e)
	}
}

func TestExportDuringAnIngest(t *testing.T) {
	w := indexed(t, t.TempDir(), 10)
	for range 1500 {
		w.write(w.newName())
	}
	ingest := command(w.dir, "sync")
	must(t, ingest.Start())
	testenv.Eventually(t, "it is at work", func() bool { return reply[host.Stats](t, command(w.dir, "stats")).TotalDocuments > 10 })
	w.run("export", "kb.anole")
	must(t, ingest.Wait())
	w.run("import", "kb.anole", "--db=.copy")
	for source, doc := range dump(t, w.path(".copy")) {
		if doc.Text != w.files[source] {
			t.Fatalf("%s is %q", source, doc.Text)
		}
	}
}

// Each folder was written by a release, and is never made again.
func TestWhatReleasesStoredStillOpens(t *testing.T) {
	releases, _ := filepath.Glob("../../testdata/stored/*/database")
	if len(releases) == 0 {
		t.Fatal("no fixtures")
	}
	for _, database := range releases {
		release, err := filepath.Abs(filepath.Dir(database))
		must(t, err)
		for name, begin := range map[string]func(dir string){
			"database": func(dir string) { must(t, os.CopyFS(filepath.Join(dir, ".anole"), os.DirFS(database))) },
			"export":   func(dir string) { reply[any](t, command(dir, "import", filepath.Join(release, "export.anole"))) },
			"plugin": func(dir string) {
				must(t, os.CopyFS(filepath.Join(dir, "docs"), os.DirFS(filepath.Join(release, "docs"))))
				conforms(t, dir, filepath.Join(release, "calendar.wasm"), "docs/office.ics")
				reply[any](t, command(dir, "plugin", "install", filepath.Join(release, "calendar.wasm")))
				reply[any](t, command(dir, "ingest", "docs", "--embedder=hash", "--meta=team=ops"))
			},
		} {
			// A release has an export and a plugin only if their formats are new.
			if _, err := os.Stat(filepath.Join(release, "export.anole")); err != nil && name != "database" {
				continue
			}
			dir := t.TempDir()
			begin(dir)
			finds := func(query, citation string) {
				for _, mode := range []string{"fulltext", "vector"} {
					found := reply[host.SearchReply](t, command(dir, "search", query, "-k=1", "--search-mode", mode, "--filter=team=ops"))
					if len(found.Results) == 0 || !strings.HasPrefix(found.Results[0].Citation, citation) || len(found.Warnings) > 0 {
						t.Errorf("%s of %s, %s: %+v", name, release, mode, found)
					}
				}
			}
			finds("rotate the signing keys", "docs/keys.md:")
			finds("lifts", "docs/office.ics")
			// The stored plugin still reads new files.
			testenv.Write(t, filepath.Join(dir, "docs/new.ics"), "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Regatta\nEND:VEVENT\nEND:VCALENDAR\n")
			reply[any](t, command(dir, "ingest", "docs/new.ics", "--meta=team=ops"))
			finds("regatta", "docs/new.ics")
			reply[any](t, command(dir, "doctor"))
		}
	}
}
