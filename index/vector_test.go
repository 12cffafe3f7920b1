package index

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/anole/anole/internal/corpus"
)

func TestVectorSearchAgreesWithBruteForce(t *testing.T) {
	for _, dimensions := range []int{7, 32, 100, 384} {
		r := rand.New(rand.NewPCG(1, uint64(dimensions)))
		query := randomVector(r, dimensions)
		var (
			docs []*corpus.Document
			dead []uint64
			want []corpus.Hit
		)
		for key := uint64(1); key <= 700; key++ {
			doc := document(key, "a", "b")
			doc.ContentType = []string{"text", "text", "pdf"}[r.IntN(3)]
			live := r.IntN(10) > 0
			docs = append(docs, doc)
			if !live {
				dead = append(dead, key)
			}
			for i := range doc.Chunks {
				var windows [][]float32
				best := math.Inf(-1)
				for range r.IntN(4) {
					v := randomVector(r, dimensions)
					windows = append(windows, v)
					best = max(best, cosine(query, v))
				}
				embed(&doc.Chunks[i], windows...)
				if live && windows != nil && doc.ContentType == "text" {
					want = append(want, corpus.Hit{Key: key, Chunk: i, Score: best})
				}
			}
		}
		slices.SortFunc(want, func(a, b corpus.Hit) int { return cmp.Compare(b.Score, a.Score) })
		s := NewSearcher([]*Segment{build(t, Options{}, docs[:500]...), build(t, Options{}, docs[500:]...)}, dead)
		for _, limit := range []int{1, 30, 1000} {
			onlyText := corpus.Filter{ContentType: "text"}
			got := search(t, s, corpus.Query{Vectors: inText(query), Filter: onlyText, Limit: limit})
			if !slices.EqualFunc(got, want[:min(limit, len(want))], func(g, w corpus.Hit) bool {
				return g.Key == w.Key && g.Chunk == w.Chunk && math.Abs(g.Parts["cosine"]-w.Score) < 1e-6
			}) {
				t.Errorf("%d dimensions: the best %d differ from brute force", dimensions, limit)
			}
		}
	}
}

func TestIdenticalVectorsAreAllFound(t *testing.T) {
	docs := documentsOf("a", "b", "c")
	embed(&docs[0].Chunks[0], unit(1, 2))
	embed(&docs[1].Chunks[0], unit(2, -1))
	embed(&docs[2].Chunks[0], unit(1, 2))
	wantKeys(t, searcherOf(t, docs...), corpus.Query{Vectors: inText(unit(1, 2))}, 1, 3, 2)
}

func TestSpacesAreSearchedTogether(t *testing.T) {
	docs := documentsOf("text", "picture")
	embed(&docs[0].Chunks[0], unit(1, 1))
	docs[1].Chunks[0].Embeddings = []corpus.Embedding{{Space: "image", Vectors: [][]float32{unit(0, 0, 1)}}}
	s := searcherOf(t, docs...)
	inBoth := map[string][]float32{corpus.TextSpace: unit(1, 0), "image": unit(0, 0, 1)}
	wantKeys(t, s, corpus.Query{Vectors: inBoth}, 2, 1)
	wantKeys(t, s, corpus.Query{Vectors: map[string][]float32{"sound": unit(1)}})
}

func TestBadQueryVectorIsNotDamage(t *testing.T) {
	doc := document(1, "a")
	embed(&doc.Chunks[0], unit(1, 2))
	s := searcherOf(t, doc)
	for _, v := range [][]float32{nil, {1, 0, 0}, {1, float32(math.NaN())}} {
		_, err := s.Search(t.Context(), corpus.Query{Vectors: inText(v), Limit: 1})
		if err == nil || errors.Is(err, ErrDamaged) {
			t.Errorf("the vector %v gives %v", v, err)
		}
	}
}

func TestLargeSegmentIsSearchedByItsGraph(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var docs []*corpus.Document
	for key := range uint64(170) {
		docs = append(docs, document(key+1, make([]string, 100)...))
		for i := range docs[key].Chunks {
			embed(&docs[key].Chunks[i], randomVector(r, 5))
		}
	}
	segment := build(t, Options{}, docs...)
	if segment.manifest.Spaces[corpus.TextSpace].Layers == 0 {
		t.Fatal("there is no graph")
	}
	s := NewSearcher([]*Segment{segment}, []uint64{3, 50, 51})
	for _, doc := range docs {
		v := doc.Chunks[0].Embeddings[0].Vectors[0]
		scanned, err := s.Nearest(t.Context(), corpus.TextSpace, v, 10, math.MaxInt32)
		must(t, err)
		walked, err := s.Nearest(t.Context(), corpus.TextSpace, v, 10, 0)
		must(t, err)
		if len(walked) != 10 || !reflect.DeepEqual(walked, scanned) {
			t.Fatalf("a walk finds %v, and a scan %v", walked, scanned)
		}
	}
}
