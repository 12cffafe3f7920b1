package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/store"
)

// A notebook is a folder of notes that changes at random, and the reference that its database is compared with.
// Each version of a note ends in a number of its own, by which a search finds it. ANOLE_SEED chooses the sequence.
type notebook struct {
	*workspace
	random *rand.Rand
	folder string
	// texts has the text of each note, by its source.
	texts map[string]string
	// minNotes keeps a long run from removing them all.
	minNotes int
}

// quickSettings run the stock plugins as processes, which start in a third of the time that Wasm needs.
// They suit the tests of storage, which run hundreds of commands.
var quickSettings = []string{
	"embedder.plugin=hash", "embedder.runtime=process", "chunker.runtime=process", "loaders.text.runtime=process",
}

func newNotebook(w *workspace, folder string, notes int) *notebook {
	seed := rand.NewPCG(uint64(testenv.Number("ANOLE_SEED", 1)), uint64(folder[0]))
	n := &notebook{workspace: w, random: rand.New(seed), folder: folder, texts: map[string]string{}}
	n.minNotes = notes / 2
	n.add(notes)
	return n
}

// indexedNotebook returns a notebook whose notes are in its database.
func indexedNotebook(w *workspace, notes int) *notebook {
	n := newNotebook(w, "notes", notes)
	n.configure(quickSettings...)
	n.ingest("notes")
	return n
}

// ingestAfresh puts the present notes into a new database, and returns its path.
func (n *notebook) ingestAfresh() string {
	database := n.path(".fresh")
	must(n, os.RemoveAll(database))
	n.configure(append([]string{"--db", database}, quickSettings...)...)
	n.ingest("notes", "--db", database)
	return database
}

func (n *notebook) newName() string {
	return fmt.Sprintf("%s/%d/%08x.txt", n.folder, n.random.IntN(3), n.random.Uint32())
}

func (n *notebook) sources() []string { return slices.Sorted(maps.Keys(n.texts)) }

func (n *notebook) pick() string { return n.sources()[n.random.IntN(len(n.texts))] }

// lastWord returns the number at the end of a note.
func lastWord(text string) string { return text[strings.LastIndex(text, "\n")+1:] }

// rewrite gives a note a new text.
func (n *notebook) rewrite(source string) {
	words := strings.Fields("oak elm ash yew fir root leaf bark seed moss fern rain")
	var text strings.Builder
	for range 1 + n.random.IntN(4) {
		for range 40 + n.random.IntN(80) {
			text.WriteString(words[n.random.IntN(len(words))] + " ")
		}
		text.WriteString("grows.\n\n")
	}
	fmt.Fprint(&text, 1e15+n.random.Int64N(1e15))
	n.texts[source] = text.String()
	n.write(source, text.String())
}

func (n *notebook) rewriteAll() {
	for _, source := range n.sources() {
		n.rewrite(source)
	}
}

func (n *notebook) add(notes int) {
	for range notes {
		n.rewrite(n.newName())
	}
}

func (n *notebook) remove(source string) {
	must(n, os.Remove(n.path(source)))
	delete(n.texts, source)
}

// change adds, removes, renames or edits a note, some number of times.
func (n *notebook) change(times int) {
	for range times {
		source := n.pick()
		choice := n.random.IntN(5)
		switch {
		case choice == 0 || len(n.texts) < n.minNotes:
			n.add(1)
		case choice == 1:
			n.remove(source)
		case choice == 2:
			name := n.newName()
			n.texts[name] = n.texts[source]
			n.write(name, n.texts[name])
			n.remove(source)
		default:
			n.rewrite(source)
		}
	}
}

// stored returns the documents of the database, which must all have their vectors.
func (n *notebook) stored() map[string]*corpus.Document {
	n.Helper()
	docs := readDatabase(n.T, n.path(".anole"))
	for id, doc := range docs {
		if entry := backend.EntryOf(doc); entry.Embedded != entry.Chunks {
			n.Fatalf("%s lacks vectors: %+v", id, entry)
		}
	}
	return docs
}

// checkUpToDate compares the notes with the database's documents of their folder.
func (n *notebook) checkUpToDate() {
	n.Helper()
	got := map[string]string{}
	for source, doc := range n.stored() {
		if strings.HasPrefix(source, n.folder+"/") {
			got[source] = doc.Text
		}
	}
	checkSame(n.T, got, n.texts)
}

// checkNothingLost is for a command that did not finish. Each document must have its text from before or its present
// one, and a note that was there before and is still there must have a document.
func (n *notebook) checkNothingLost(when string, before map[string]string) {
	n.Helper()
	stored := n.stored()
	for source, doc := range stored {
		if doc.Text != before[source] && doc.Text != n.texts[source] {
			n.Fatalf("%s: %s is neither its old nor its new text", when, source)
		}
	}
	for source := range before {
		if stored[source] == nil && n.texts[source] != "" {
			n.Fatalf("%s: %s is lost", when, source)
		}
	}
}

func checkSame[V any](t *testing.T, got, want map[string]V) {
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

// readDatabase returns a database's documents, without the numbers that depend on the order of their commits.
// It checks that each is whole and counted, and that the index leads to no chunk that has gone.
func readDatabase(t *testing.T, dir string) map[string]*corpus.Document {
	t.Helper()
	db := store.Open(dir)
	defer db.Close()
	docs := map[string]*corpus.Document{}
	must(t, db.View(t.Context(), func(r backend.Reader) error {
		chunks := 0
		for entry, err := range r.Entries("") {
			must(t, err)
			doc, err := r.Document(entry.Key)
			must(t, err)
			hits, err := r.Search(t.Context(), corpus.Query{Text: lastWord(doc.Text), Limit: 100})
			must(t, err)
			isFound := slices.ContainsFunc(hits, func(hit corpus.Hit) bool { return hit.Key == entry.Key })
			if !isFound || doc.Chunks[entry.Chunks-1].End != len(doc.Text) {
				return fmt.Errorf("%s is half there: %+v, hits %v", entry.DocID, entry, hits)
			}
			doc.Key, doc.ID = 0, 0
			docs[doc.DocID] = doc
			chunks += entry.Chunks
		}

		hits, err := r.Search(t.Context(), corpus.Query{Text: "grows oak elm ash", Limit: 2 * chunks})
		must(t, err)
		for _, hit := range hits {
			_, err := r.Chunk(hit.Key, hit.Chunk)
			must(t, err)
		}
		if counts := r.State().Counts; counts.Documents != len(docs) || counts.Chunks != chunks {
			return fmt.Errorf("%d documents and %d chunks are counted as %+v", len(docs), chunks, counts)
		}
		return nil
	}))
	return docs
}
