package main

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// Each writer has its own folder and so its own reference, though all commit,
// merge and rebuild in one database. Every command opens it anew.
func TestProcessesAgreeWithAMap(t *testing.T) {
	dir := testenv.Folder(t, nil)
	reply[any](t, command(dir, "config", "set", "embedder.plugin=hash"))
	for _, folder := range []string{"a", "b", "c"} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, dir, folder, 20)
			w.run("ingest", folder)
			s := serve(t, dir)
			for range testenv.Number("ANOLE_STEPS", 12) {
				switch source := w.pick(); w.IntN(6) {
				case 0:
					w.run("delete", source)
					delete(w.files, source) // its file stays, and must not come back
				case 1:
					w.run("rebuild")
				default:
					w.run(edits(1+w.IntN(8), "ingest", folder)(w)...)
				}
				w.agrees()
				source := w.pick()
				if found := s.search(w.files[source][len(w.files[source])-16:]); len(found.Results) == 0 || found.Results[0].Document.Source != source {
					t.Fatalf("a server that stayed open does not find %s: %+v", source, found)
				}
			}
		})
	}
}

func size(t *testing.T, dir string) (total int64) {
	must(t, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			total += info.Size()
		}
		return err
	}))
	return total
}

func TestRewritesDoNotGrowTheDatabase(t *testing.T) {
	w := indexed(t, t.TempDir(), 300)
	var worst int64
	for range 10 {
		w.rewriteAll()
		w.run("sync")
		worst = max(worst, size(t, w.path(".anole")))
	}
	w.run("ingest", "notes", "--embedder=hash", "--db=.clean")
	segments := func(db string) int {
		files, _ := filepath.Glob(w.path(db + "/index-*/*"))
		return len(files)
	}
	if fresh := size(t, w.path(".clean")); worst > 2*fresh || segments(".anole") > segments(".clean") {
		t.Errorf("%d bytes in %d segments, and a fresh one has %d in %d", worst, segments(".anole"), fresh, segments(".clean"))
	}
	if r := reply[host.Stats](t, command(w.dir, "stats")); r.TotalDocuments != 300 {
		t.Errorf("%+v", r)
	}
}
