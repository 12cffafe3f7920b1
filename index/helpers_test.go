package index

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

// document returns a document with one chunk for each passage.
func document(key uint64, passages ...string) *corpus.Document {
	doc := &corpus.Document{Key: key}
	for _, p := range passages {
		span := sdk.Range{Start: len(doc.Text), End: len(doc.Text) + len(p)}
		doc.Chunks = append(doc.Chunks, corpus.Chunk{Range: span})
		doc.Text += p + "\n"
	}
	return doc
}

// documentsOf returns a document for each text, with keys from 1.
func documentsOf(texts ...string) []*corpus.Document {
	var docs []*corpus.Document
	for i, text := range texts {
		docs = append(docs, document(uint64(i+1), text))
	}
	return docs
}

func embed(chunk *corpus.Chunk, vectors ...[]float32) {
	chunk.Embeddings = append(chunk.Embeddings, corpus.Embedding{Space: corpus.TextSpace, Vectors: vectors})
}

func inText(v []float32) map[string][]float32 { return map[string][]float32{corpus.TextSpace: v} }

func unit(v ...float32) []float32 {
	length := float32(math.Sqrt(cosine(v, v)))
	for i := range v {
		v[i] /= length
	}
	return v
}

func cosine(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func randomVector(r *rand.Rand, dimensions int) []float32 {
	v := make([]float32, dimensions)
	for i := range v {
		v[i] = float32(r.NormFloat64())
	}
	return unit(v...)
}

// near returns a vector whose cosine with v is about c.
func near(r *rand.Rand, v []float32, c float64) []float32 {
	return mix(v, randomVector(r, len(v)), c)
}

// mix turns other towards v, so far that unrelated vectors reach the cosine c.
func mix(v, other []float32, c float64) []float32 {
	out := make([]float32, len(v))
	for i := range out {
		out[i] = float32(c)*v[i] + float32(math.Sqrt(1-c*c))*other[i]
	}
	return unit(out...)
}

var must = testenv.Must

func write(t testing.TB, opts Options, docs ...*corpus.Document) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "segment")
	w, err := Create(path, opts)
	must(t, err)
	defer w.Abort()
	for _, doc := range docs {
		must(t, w.Add(doc))
	}
	must(t, w.Finish(t.Context()))
	return path
}

func build(t testing.TB, opts Options, docs ...*corpus.Document) *Segment {
	t.Helper()
	s, err := Open(write(t, opts, docs...))
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	must(t, s.Verify())
	return s
}

func searcherOf(t testing.TB, docs ...*corpus.Document) *Searcher {
	t.Helper()
	return NewSearcher([]*Segment{build(t, Options{}, docs...)}, nil)
}

// search also checks what holds for every ranking.
func search(t testing.TB, s *Searcher, q corpus.Query) []corpus.Hit {
	t.Helper()
	if q.Limit == 0 {
		q.Limit = 10
	}
	q.Explain = true
	hits, err := s.Search(t.Context(), q)
	must(t, err)
	for i, h := range hits {
		if !(h.Score >= 0 && h.Score <= 1) || i > 0 && h.Score > hits[i-1].Score {
			t.Fatalf("%q: hit %d has the score %v, in %v", q.Text, i, h.Score, hits)
		}
	}
	return hits
}

func keysOf(hits []corpus.Hit) []uint64 {
	var keys []uint64
	for _, h := range hits {
		keys = append(keys, h.Key)
	}
	return keys
}

func wantKeys(t *testing.T, s *Searcher, q corpus.Query, want ...uint64) {
	t.Helper()
	if got := keysOf(search(t, s, q)); !slices.Equal(got, want) {
		t.Errorf("%q with %v finds %v, want %v", q.Text, q.Filter, got, want)
	}
}
