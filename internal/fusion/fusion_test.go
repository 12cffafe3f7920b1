package fusion

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// table is a retriever that knows the value of the chunk with each key.
type table []float64

func (t table) Top(_ context.Context, n int) ([]Match, error) {
	var matches []Match
	for key, value := range t {
		if value > 0 {
			matches = append(matches, Match{Ref{Key: uint64(key)}, value})
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Value, a.Value) })
	return matches[:min(n, len(matches))], nil
}

func (t table) Values(_ context.Context, refs []Ref) (values []float64, _ error) {
	for _, ref := range refs {
		values = append(values, t[ref.Key])
	}
	return values, nil
}

func TestRankAgreesWithScoringEveryChunk(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		// The signals disagree, so the best chunks lie deep in both lists.
		size := 1 + r.IntN(1500)
		words, cosines := make(table, size), make(table, size)
		space := Space{Retriever: cosines}
		for i := range size {
			x := r.Float64()
			words[i], cosines[i] = x*r.Float64(), 1-x*x
			if i%50 == 49 {
				cosines[i] = math.NaN()
				continue
			}
			space.Count++
			space.Sum += cosines[i]
		}
		keywords, spaces := &Keywords{Retriever: words, Literal: r.Float64()}, []Space{space}
		hits, err := Rank(t.Context(), keywords, spaces, 10)
		if err != nil || len(hits) != min(10, size) {
			t.Fatalf("%d hits of %d chunks, %v", len(hits), size, err)
		}

		nearest, _ := cosines.Top(t.Context(), 1)
		s := newScorer(keywords, spaces, [][]Match{nearest})
		var all []Match
		for i := range size {
			all = append(all, Match{Ref{Key: uint64(i)}, s.relevance([]float64{cosines[i], words[i]})})
		}
		slices.SortStableFunc(all, func(a, b Match) int { return cmp.Compare(b.Value, a.Value) })
		for i, h := range hits {
			if h.Key != all[i].Key || h.Score != s.calibrate(all[i].Value) || h.Parts["keyword"] != words[h.Key] {
				t.Fatalf("hit %d is %v, want %v", i, h, all[i])
			}
		}
	}
}

func TestPartsAddUpToTheScore(t *testing.T) {
	spaces := []Space{{Retriever: table{0.7, 0.2, 0.1}, Count: 3, Sum: 1}}
	hits, err := Rank(t.Context(), &Keywords{Retriever: table{0.5, 0, 0}}, spaces, 1)
	if err != nil {
		t.Fatal(err)
	}
	p := hits[0].Parts
	vector := (p["cosine"] - p["baseline"]) / (1 - p["baseline"])
	relevance := p["keyword_weight"]*p["keyword"] + (1-p["keyword_weight"])*vector
	if math.Abs(vector-p["vector"])+math.Abs(relevance-p["relevance"])+math.Abs(1/(1+math.Exp((scoreMidpoint-relevance)/scoreSpread))-hits[0].Score) > 1e-9 {
		t.Errorf("%v does not explain %v", p, hits[0].Score)
	}
}
