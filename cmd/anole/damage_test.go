package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
)

// attempt runs a command that may fail, but only with a code and a remedy. Its reply goes into r.
func attempt(t *testing.T, cmd *exec.Cmd, r any) (e host.Error) {
	t.Helper()
	var stderr strings.Builder
	cmd.Args, cmd.Stderr = append(cmd.Args, "--json"), &stderr
	out, err := cmd.Output()
	if json.Unmarshal(out, &e) != nil || e.Code != "" && (err == nil || e.Resolution.Action == "") {
		t.Fatalf("%v: %v\n%s\n%s", cmd.Args, err, out, &stderr)
	}
	if e.Code == "" && r != nil {
		must(t, json.Unmarshal(out, r))
	}
	return e
}

// harm changes a file in the nth way: it is deleted, emptied, cut, or has a bit flipped.
func (w *world) harm(path string, n int) {
	data, err := os.ReadFile(path)
	must(w, err)
	switch {
	case n == 0:
		must(w, os.Remove(path))
		return
	case n == 1 || len(data) == 0:
		data = nil
	case n < 5:
		data = data[:w.IntN(len(data))]
	case n%2 == 0:
		data[w.IntN(len(data))] ^= 1 << w.IntN(8)
	default: // the start of a page has its structure, which a flip elsewhere seldom hits
		data[min(len(data)-1, w.IntN(len(data))&^8191+w.IntN(80))] ^= 1 << w.IntN(8)
	}
	must(w, os.WriteFile(path, data, 0o666))
}

// ANOLE_FLIPS=500 makes a long run of it.
func TestDamageGivesNoWrongText(t *testing.T) {
	w := indexed(t, t.TempDir(), 25)
	w.run(edits(3, "sync")(w)...)
	db, pristine := w.path(".anole"), w.path(".pristine")
	must(t, os.Rename(db, pristine))
	must(t, fs.WalkDir(os.DirFS(pristine), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		for n := range map[string]int{".db": 5 + testenv.Number("ANOLE_FLIPS", 12), ".seg": 6}[filepath.Ext(name)] + 1 {
			must(t, os.RemoveAll(db))
			must(t, os.CopyFS(db, os.DirFS(pristine)))
			w.harm(filepath.Join(db, name), n)
			w.survives(fmt.Sprintf("%s, harm %d", name, n), name == "store.db")
		}
		return nil
	}))
}

func (w *world) survives(what string, mayFail bool) {
	check := func(e host.Error) bool {
		if e.Code != "" && (!mayFail || e.Code != fault.DatabaseDamaged) {
			w.Fatalf("%s: %+v", what, e)
		}
		return e.Code == ""
	}
	var found host.SearchReply
	if check(attempt(w.T, command(w.dir, "search", "grows", "--search-mode=fulltext", "--top-k=1000"), &found)) && len(found.Results) < len(w.files) {
		w.Fatalf("%s: only %d hits", what, len(found.Results))
	}
	for _, r := range found.Results {
		if !strings.Contains(w.files[r.Document.Source], r.Text) {
			w.Fatalf("%s: %s does not say %q", what, r.Document.Source, r.Text)
		}
	}
	check(attempt(w.T, command(w.dir, "config", "set", "description=trees"), nil))
	var d host.Diagnosis
	if attempt(w.T, command(w.dir, "doctor"), &d); !d.OK {
		check(host.Error{Code: d.Checks[0].Code})
		w.run("doctor", "--repair")
		w.run("ingest", "notes", "--embedder=hash")
	}
	w.agrees()
}
