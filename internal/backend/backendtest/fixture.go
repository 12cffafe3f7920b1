package backendtest

import (
	"crypto/sha256"
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

var must = testenv.Must

// File returns a file of one document, with an embedded chunk for each passage.
func File(source string, passages ...string) backend.Put {
	doc := &corpus.Document{DocID: source, Source: source, ContentType: "text", Text: strings.Join(passages, "\n")}
	start := 0
	for _, passage := range passages {
		embedding := corpus.Embedding{Space: corpus.TextSpace, Input: inputOf(passage), Vectors: vectorsOf(passage)}
		doc.Chunks = append(doc.Chunks, corpus.Chunk{
			Range:      sdk.Range{Start: start, End: start + len(passage)},
			Embeddings: []corpus.Embedding{embedding},
		})
		start += len(passage) + 1
	}
	return backend.Put{File: backend.File{Source: source}, Documents: []*corpus.Document{doc}}
}

func inputOf(text string) corpus.InputHash {
	sum := sha256.Sum256([]byte(text))
	return corpus.InputHash(sum[:16])
}

// vectorsOf gives each text a unit vector along one of eight axes.
func vectorsOf(texts ...string) (vectors [][]float32) {
	for _, text := range texts {
		vector := make([]float32, 8)
		vector[inputOf(text)[0]%8] = 1
		vectors = append(vectors, vector)
	}
	return vectors
}

// Find returns the sources that have a word, in order.
func Find(t *testing.T, db backend.Viewer, word string) []string {
	t.Helper()
	return search(t, db, corpus.Query{Text: word})
}

// search returns the sources of a query's hits, in order.
func search(t *testing.T, db backend.Viewer, q corpus.Query) []string {
	t.Helper()
	q.Limit = 1000
	sources := read(t, db, func(r backend.Reader) ([]string, error) {
		hits, err := r.Search(t.Context(), q)
		var sources []string
		for _, hit := range hits {
			e, err := r.Entry(hit.Key)
			if err != nil {
				return nil, err
			}
			sources = append(sources, string(e.Source))
		}
		return sources, err
	})
	slices.Sort(sources)
	return slices.Compact(sources)
}

// read returns what get finds in one view.
func read[T any](t *testing.T, db backend.Viewer, get func(backend.Reader) (T, error)) (value T) {
	t.Helper()
	must(t, db.View(t.Context(), func(r backend.Reader) (err error) {
		value, err = get(r)
		return err
	}))
	return value
}

// names returns the name of each item of a listing.
func names[T any](items iter.Seq2[T, error], name func(T) string) (all []string, _ error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, name(item))
	}
	return all, nil
}

// fixture is one test's database. It writes through one handle and reads through another.
type fixture struct {
	*testing.T
	location Location
	lease    backend.Lease
	reader   backend.Backend
}

// open returns a handle that lasts until the end of the test.
func (f *fixture) open() backend.Backend {
	db := f.location.Open()
	f.Cleanup(func() { must(f, db.Close()) })
	return db
}

// begin takes the lease with a new handle, which creates the database if there is none.
func (f *fixture) begin() {
	f.Helper()
	lease, err := f.open().Lease(f.Context(), nil)
	must(f, err)
	f.Cleanup(lease.Release)
	f.lease = lease
	f.reader = f.open()
}

func (f *fixture) check() {
	if f.location.Check != nil {
		f.location.Check()
	}
}

func (f *fixture) commit(change backend.Change) {
	f.Helper()
	must(f, f.lease.Commit(f.Context(), change))
}

func (f *fixture) put(puts ...backend.Put) {
	f.Helper()
	f.commit(backend.Change{Puts: puts})
}

func (f *fixture) remove(sources ...string) {
	f.Helper()
	f.commit(backend.Change{Removes: sources})
}

func (f *fixture) find(word string) []string {
	f.Helper()
	return Find(f.T, f.reader, word)
}

func (f *fixture) state() backend.State {
	f.Helper()
	return read(f.T, f.reader, func(r backend.Reader) (backend.State, error) { return r.State(), nil })
}

func (f *fixture) file(source string) *backend.File {
	f.Helper()
	return read(f.T, f.reader, func(r backend.Reader) (*backend.File, error) { return r.File(source) })
}

func (f *fixture) document(key uint64) *corpus.Document {
	f.Helper()
	return read(f.T, f.reader, func(r backend.Reader) (*corpus.Document, error) { return r.Document(key) })
}

// labelled returns the sources of up to limit documents that have a label.
func (f *fixture) labelled(label string, limit int) (sources []string) {
	f.Helper()
	get := func(r backend.Reader) ([]*backend.Entry, error) { return r.Labelled(label, limit) }
	for _, e := range read(f.T, f.reader, get) {
		sources = append(sources, string(e.Source))
	}
	return sources
}

// sources lists the files from a source on.
func (f *fixture) sources(from string) []string {
	f.Helper()
	return read(f.T, f.reader, func(r backend.Reader) ([]string, error) {
		return names(r.Files(from), func(file *backend.File) string { return file.Source })
	})
}

func (f *fixture) expect(what string, got, want any) {
	f.Helper()
	if !reflect.DeepEqual(got, want) {
		f.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// expectList does not tell an empty list from nil.
func (f *fixture) expectList(what string, got []string, want ...string) {
	f.Helper()
	if !slices.Equal(got, want) {
		f.Errorf("%s: got %q, want %q", what, got, want)
	}
}
