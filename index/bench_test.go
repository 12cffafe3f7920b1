package index

import (
	"path/filepath"
	"testing"

	"github.com/anole/anole/internal/corpus"
)

func BenchmarkWrite(b *testing.B) {
	l := newLanguage(50_000, 384)
	var docs []*corpus.Document
	for key := range uint64(1000) {
		docs = append(docs, l.document(key+1, 10, 100))
	}
	b.Run("1 document", func(b *testing.B) {
		for b.Loop() {
			write(b, Options{}, docs[0])
		}
	})
	b.Run("10000 chunks", func(b *testing.B) {
		for b.Loop() {
			write(b, Options{}, docs...)
		}
	})
}

// BenchmarkSearch searches 100,000 chunks of about 100 words and 384 dimensions.
func BenchmarkSearch(b *testing.B) {
	l := newLanguage(50_000, 384)
	path := filepath.Join(b.TempDir(), "segment")
	w, err := Create(path, Options{})
	must(b, err)
	for key := range uint64(10_000) {
		must(b, w.Add(l.document(key+1, 10, 100)))
	}
	must(b, w.Finish(b.Context()))
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			segment, err := Open(path)
			must(b, err)
			must(b, segment.Close())
		}
	})
	segment, err := Open(path)
	must(b, err)
	defer segment.Close()
	s := NewSearcher([]*Segment{segment}, nil)

	kinds := []string{"keyword", "vector", "hybrid", "filtered", "phrase", "typo"}
	queries := make([][]corpus.Query, 200)
	for i := range queries {
		q := l.queries()
		queries[i] = append(q,
			corpus.Query{Text: q[2].Text, Vectors: q[2].Vectors, Filter: corpus.Filter{Source: "7"}},
			corpus.Query{Text: `"` + l.text(2) + `"`},
			corpus.Query{Text: "baz" + l.text(1), Fuzzy: true})
	}
	for kind, name := range kinds {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				search(b, s, queries[i%len(queries)][kind])
			}
		})
	}
}
