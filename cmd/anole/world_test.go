package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/store"
)

// world is a folder of notes that changes at random. Each version of a note ends in a word of its own.
type world struct {
	*testing.T
	*rand.Rand
	dir, folder string
	// files has the text of each source.
	files map[string]string
	// least keeps a long run from drifting to none.
	least int
}

func newWorld(t *testing.T, dir, folder string, notes int) *world {
	seed := rand.NewPCG(uint64(testenv.Number("ANOLE_SEED", 1)), uint64(folder[0]))
	w := &world{t, rand.New(seed), dir, folder, map[string]string{}, notes / 2}
	for range notes {
		w.write(w.newName())
	}
	return w
}

// indexed returns a world whose notes are in its database.
func indexed(t *testing.T, dir string, notes int) *world {
	w := newWorld(t, dir, "notes", notes)
	w.run("ingest", "notes", "--embedder=hash")
	return w
}

func (w *world) run(args ...string) { w.Helper(); reply[any](w.T, command(w.dir, args...)) }

func (w *world) path(name string) string { return filepath.Join(w.dir, name) }

func (w *world) newName() string {
	return fmt.Sprintf("%s/%d/%08x.txt", w.folder, w.IntN(3), w.Uint32())
}

func (w *world) pick() string { return slices.Sorted(maps.Keys(w.files))[w.IntN(len(w.files))] }

func (w *world) write(source string) {
	var text strings.Builder
	for range 1 + w.IntN(4) {
		for range 40 + w.IntN(80) {
			text.WriteString(strings.Fields("oak elm ash yew fir root leaf bark seed moss fern rain")[w.IntN(12)] + " ")
		}
		text.WriteString("grows.\n\n")
	}
	w.files[source] = text.String() + fmt.Sprint(1e15+w.Int64N(1e15))
	testenv.Write(w, w.path(source), w.files[source])
}

func (w *world) remove(source string) {
	must(w, os.Remove(w.path(source)))
	delete(w.files, source)
}

// change adds, edits, renames or removes one note.
func (w *world) change() {
	switch source, kind := w.pick(), w.IntN(5); {
	case kind == 0 || len(w.files) < w.least:
		w.write(w.newName())
	case kind == 1:
		w.remove(source)
	case kind == 2:
		name := w.newName()
		w.files[name] = w.files[source]
		testenv.Write(w, w.path(name), w.files[name])
		w.remove(source)
	default:
		w.write(source)
	}
}

func (w *world) rewriteAll() {
	for _, source := range slices.Sorted(maps.Keys(w.files)) {
		w.write(source)
	}
}

// stored returns the documents of the world's database, which must all have their vectors.
func (w *world) stored() map[string]*corpus.Document {
	w.Helper()
	docs := dump(w.T, w.path(".anole"))
	for id, doc := range docs {
		if e := backend.EntryOf(doc); e.Embedded != e.Chunks {
			w.Fatalf("%s lacks vectors: %+v", id, e)
		}
	}
	return docs
}

// agrees checks the database's documents of this world against its files.
func (w *world) agrees() {
	w.Helper()
	got := map[string]string{}
	for source, doc := range w.stored() {
		if strings.HasPrefix(source, w.folder+"/") {
			got[source] = doc.Text
		}
	}
	same(w.T, got, w.files)
}

func same[V any](t *testing.T, got, want map[string]V) {
	t.Helper()
	for key, value := range want {
		if !reflect.DeepEqual(got[key], value) {
			t.Fatalf("%s is %.300v, want %.300v", key, got[key], value)
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%d documents, want %d", len(got), len(want))
	}
}

// dump returns a database's documents, less their numbers. It checks that each is
// whole: counted, cut to its end, and found by its last word.
func dump(t *testing.T, dir string) (docs map[string]*corpus.Document) {
	t.Helper()
	db := store.Open(dir)
	defer db.Close()
	must(t, db.View(t.Context(), func(r backend.Reader) error {
		docs = map[string]*corpus.Document{}
		chunks := 0
		for e, err := range r.Entries("") {
			if err != nil {
				return err
			}
			doc, err := r.Document(e.Key)
			if err != nil {
				return err
			}
			hits, err := r.Search(t.Context(), corpus.Query{Text: doc.Text[strings.LastIndex(doc.Text, "\n")+1:], Limit: 100})
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(hits, func(h corpus.Hit) bool { return h.Key == e.Key }) || doc.Chunks[e.Chunks-1].End != len(doc.Text) {
				return fmt.Errorf("%s is half there: %+v, hits %v", e.DocID, e, hits)
			}
			doc.Key, doc.ID, docs[doc.DocID], chunks = 0, 0, doc, chunks+e.Chunks
		}
		hits, err := r.Search(t.Context(), corpus.Query{Text: "grows oak elm ash", Limit: 2 * chunks})
		for _, hit := range hits {
			if _, err := r.Chunk(hit.Key, hit.Chunk); err != nil {
				return err
			}
		}
		if c := r.State().Counts; err == nil && (c.Documents != len(docs) || c.Chunks != chunks) {
			return fmt.Errorf("%d documents and %d chunks are counted as %+v", len(docs), chunks, c)
		}
		return err
	}))
	return docs
}

// edits makes some changes, and returns the command that is to follow them.
func edits(n int, args ...string) func(*world) []string {
	return func(w *world) []string {
		for range n {
			w.change()
		}
		return args
	}
}
