package main

import (
	"io/fs"
	"path/filepath"
	"sync"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

// Three writers commit, merge and rebuild in one database at once. Each has its own folder, and so its own reference.
// ANOLE_STEPS=200 makes a long run of it.
func TestProcessesAgreeWithAMap(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, isAStressTest)
	shared := newWorkspace(t, nil)
	shared.configure(quickSettings...)
	// With t.Parallel, the writers might have to wait for each other's turn.
	var writers sync.WaitGroup
	for _, folder := range []string{"a", "b", "c"} {
		writers.Go(func() {
			t.Run(folder, func(t *testing.T) {
				writeAtRandom(newNotebook(&workspace{T: t, dir: shared.dir}, folder, 20))
			})
		})
	}
	writers.Wait()
}

func writeAtRandom(n *notebook) {
	n.ingest(n.folder)
	s := n.serve()
	for range testenv.Number("ANOLE_STEPS", 12) {
		switch n.random.IntN(6) {
		case 0:
			source := n.pick()
			n.run("delete", source)
			delete(n.texts, source) // Its file stays, and must not come back.
		case 1:
			n.run("rebuild")
		default:
			n.change(1 + n.random.IntN(8))
			n.ingest(n.folder)
		}
		n.checkUpToDate()

		source := n.pick()
		if found := s.search(lastWord(n.texts[source])); firstHit(found).Document.Source != source {
			n.Fatalf("a server that stayed open does not find %s: %+v", source, found)
		}
	}
}

func folderSize(t *testing.T, dir string) (total int64) {
	must(t, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			total += info.Size()
		}
		return err
	}))
	return total
}

func countSegments(database string) int {
	files, _ := filepath.Glob(database + "/index-*/*")
	return len(files)
}

func TestRewritesDoNotGrowTheDatabase(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, isAStressTest)
	const notes = 300
	n := indexedNotebook(newWorkspace(t, nil), notes)
	database := n.path(".anole")
	var largest int64
	for range 10 {
		n.rewriteAll()
		n.sync()
		largest = max(largest, folderSize(t, database))
	}

	fresh := n.ingestAfresh()
	if size := folderSize(t, fresh); largest > 2*size {
		t.Errorf("it grew to %d bytes, and a fresh one has %d", largest, size)
	}
	if got, want := countSegments(database), countSegments(fresh); got > want {
		t.Errorf("it has %d segments, and a fresh one %d", got, want)
	}
	if stats := n.stats(); stats.TotalDocuments != notes {
		t.Errorf("%+v", stats)
	}
}
