package fusion

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/anole/anole/internal/bm25"
	"github.com/anole/anole/internal/corpus"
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

// Contexts takes the chunk with the next key for a chunk's surroundings.
func (t table) Contexts(_ context.Context, refs []Ref) (values []float64, _ error) {
	for _, ref := range refs {
		value := t[(int(ref.Key)+1)%len(t)]
		if math.IsNaN(value) {
			value = t[ref.Key]
		}
		values = append(values, value)
	}
	return values, nil
}

// Likeness takes chunks to be alike if their keys are both odd or both even.
func (t table) Likeness(_ context.Context, guides []Match, refs []Ref) ([]float64, error) {
	values := make([]float64, len(refs))
	for i, ref := range refs {
		values[i] = 0 * t[ref.Key] // keeps a NaN
		for _, guide := range guides {
			if guide.Key%2 == ref.Key%2 {
				values[i] += guide.Value
			}
		}
	}
	return values, nil
}

func rank(t *testing.T, words, cosines table, limit int) []corpus.Hit {
	t.Helper()
	space := Space{Vectors: cosines}
	for _, cosine := range cosines {
		if !math.IsNaN(cosine) {
			space.Count++
			space.Sum += cosine
		}
	}
	keywords := &Keywords{Words: words, Traits: bm25.Traits{Scale: 1, Ceiling: 1, Chunks: usualChunks}}
	hits, err := Rank(t.Context(), keywords, []Space{space}, limit, true)
	if err != nil {
		t.Fatal(err)
	}
	return hits
}

func TestTheExampleInThePackageComment(t *testing.T) {
	words := make(table, 5000)
	words[0] = 0.5
	words[1] = 0.3 // This is the context of chunk 0.
	cosines := slices.Repeat(table{0.1}, 5000)
	cosines[0] = 0.55

	hit := rank(t, words, cosines, 1)[0]
	for part, want := range map[string]float64{
		"keyword": 0.5, "keyword_context": 0.3, "cosine": 0.55, "baseline": 0.1, "vector": 0.5,
		"keyword_weight": 0.45, "feedback": 0.064, "relevance": 0.519, "midpoint": 0.38,
	} {
		if math.Abs(hit.Parts[part]-want) > 0.0005 {
			t.Errorf("%s is %.4f, want %v", part, hit.Parts[part], want)
		}
	}
	if math.Abs(hit.Score-0.82) > 0.005 {
		t.Errorf("the score is %.3f, want 0.82", hit.Score)
	}
}

func TestAGreaterLimitExtendsTheRankingToEveryChunk(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		// The signals disagree, so good chunks lie deep in both lists.
		size := 1 + r.IntN(1500)
		words, cosines := make(table, size), make(table, size)
		for i := range size {
			x := r.Float64()
			words[i] = x * r.Float64()
			cosines[i] = 1 - x*x
			if i%50 == 49 {
				cosines[i] = math.NaN()
			}
		}
		all := rank(t, words, cosines, 2*size)
		seen := map[uint64]bool{}
		for i, h := range all {
			seen[h.Key] = true
			isInOrder := h.Score >= 0 && h.Score <= all[max(i-1, 0)].Score
			if !isInOrder {
				t.Fatalf("hit %d scores %v", i, h.Score)
			}
		}
		if len(all) != size || len(seen) != size {
			t.Fatalf("%d hits, %d distinct, of %d chunks", len(all), len(seen), size)
		}
		limit := 1 + r.IntN(size)
		if !reflect.DeepEqual(rank(t, words, cosines, limit), all[:limit]) {
			t.Fatalf("the first %d of %d chunks depend on the limit", limit, size)
		}
	}
}

func TestContextAndFeedbackBreakTies(t *testing.T) {
	for name, c := range map[string]struct {
		words, cosines table
		want           []uint64
	}{
		"4 has the words around it": {
			words:   table{0.5, 0, 0, 0, 0.5, 0.45, 0, 0},
			cosines: table{0.7, 0, 0, 0, 0.7, 0, 0, 0},
			want:    []uint64{4, 0},
		},
		"6 is like the first hit": {
			words:   table{0.9, 0, 0, 0.3, 0, 0, 0.3, 0},
			cosines: table{0.9, 0, 0, 0.5, 0, 0, 0.5, 0},
			want:    []uint64{0, 6, 3},
		},
	} {
		for i, h := range rank(t, c.words, c.cosines, len(c.want)) {
			if h.Key != c.want[i] {
				t.Errorf("%s: hit %d is %v", name, i, h)
			}
		}
	}
}

func TestPartsAddUpToTheScore(t *testing.T) {
	hit := rank(t, table{0.5, 0.1, 0}, table{0.7, 0.6, 0.1}, 1)[0]
	p := hit.Parts
	vector := (p["cosine"] - p["baseline"]) / (1 - p["baseline"])
	keyword := (p["keyword"] + p["keyword_context"]) / 2
	relevance := p["keyword_weight"]*keyword + (1-p["keyword_weight"])*vector + p["feedback"]
	score := Logistic((relevance - p["midpoint"]) / scoreSpread)
	if math.Abs(vector-p["vector"])+math.Abs(relevance-p["relevance"])+math.Abs(score-hit.Score) > 1e-9 {
		t.Errorf("%v does not explain %v", p, hit.Score)
	}
}

func TestContextsPartitionADocument(t *testing.T) {
	for count := 1; count < 200; count++ {
		var first, end int
		for chunk := range count {
			from, to := Context(chunk, count)
			if chunk == end {
				first, end = end, to
			}
			if from != first || to != end || chunk >= to || to > count || to-from > contextChunks {
				t.Fatalf("chunk %d of %d has the context %d to %d", chunk, count, from, to)
			}
		}
	}
}
