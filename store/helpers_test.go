package store

import (
	"crypto/sha256"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

var must = testenv.Must

type fixture struct {
	*testing.T
	*db
	lease backend.Lease
}

// newFixture returns a new database and its lease.
func newFixture(t *testing.T) *fixture { return newFixtureIn(t, filepath.Join(t.TempDir(), "db")) }

func newFixtureIn(t *testing.T, dir string) *fixture {
	f := &fixture{T: t, db: open(dir, storeFile)}
	var err error
	f.lease, err = f.Lease(t.Context(), nil)
	must(t, err)
	t.Cleanup(func() {
		f.lease.Release()
		must(t, f.Close())
	})
	return f
}

func inputOf(text string) corpus.InputHash {
	sum := sha256.Sum256([]byte(text))
	return corpus.InputHash(sum[:16])
}

func vectorOf(text string) []float32 {
	v := make([]float32, 8)
	v[rand.New(rand.NewChaCha8(sha256.Sum256([]byte(text)))).IntN(len(v))] = 1
	return v
}

// file makes a file of one document with a chunk for each passage.
func file(source string, passages ...string) backend.Put {
	doc := &corpus.Document{DocID: source, Source: source, ContentType: "text", Text: strings.Join(passages, "\n")}
	at := 0
	for _, p := range passages {
		doc.Chunks = append(doc.Chunks, corpus.Chunk{
			Range:      sdk.Range{Start: at, End: at + len(p)},
			Embeddings: []corpus.Embedding{{Space: corpus.TextSpace, Input: inputOf(p), Vectors: [][]float32{vectorOf(p)}}},
		})
		at += len(p) + 1
	}
	return backend.Put{File: backend.File{Source: source}, Documents: []*corpus.Document{doc}}
}

func (f *fixture) put(puts ...backend.Put) {
	f.Helper()
	must(f, f.lease.Commit(f.Context(), backend.Change{Puts: puts}))
}

func (f *fixture) state() *state {
	s, err := f.current(f.Context())
	must(f, err)
	return s
}

// find returns the sources that have a word, in order.
func find(t *testing.T, db backend.Viewer, word string) (sources []string) {
	t.Helper()
	must(t, db.View(t.Context(), func(r backend.Reader) error {
		sources = nil
		hits, err := r.Search(t.Context(), corpus.Query{Text: word, Limit: 1000})
		for _, hit := range hits {
			e, err := r.Entry(hit.Key)
			if err != nil {
				return err
			}
			sources = append(sources, string(e.Source))
		}
		return err
	}))
	slices.Sort(sources)
	return slices.Compact(sources)
}

// check compares the counts and side tables with the documents themselves.
func (f *fixture) check() {
	f.Helper()
	must(f, f.read(f.Context(), func(t *txn) error {
		var documents, chunks, embedded, indexed int
		for e, err := range t.Entries("") {
			must(f, err)
			documents, chunks, embedded = documents+1, chunks+e.Chunks, embedded+e.Embedded
		}
		for _, s := range t.state.Segments {
			indexed += s.Chunks - s.Dead
		}
		inputs := 0
		_ = t.tx.Bucket(bucketInputs).ForEach(func(_, _ []byte) error { inputs++; return nil })
		if c := t.state.Counts; c.Documents != documents || c.Chunks != chunks || c.Embedded != embedded || indexed != chunks || inputs != embedded {
			f.Errorf("counts %+v, %d chunks in segments and %d inputs, for %d documents, %d chunks, %d embedded",
				c, indexed, inputs, documents, chunks, embedded)
		}
		return <-t.tx.Check()
	}))
}
