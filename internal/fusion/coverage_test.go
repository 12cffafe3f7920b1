package fusion

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/anole/anole/internal/corpus"
)

// randomQuery returns the values of 2,000 chunks, of which few are on the topic. Each search sees that with its own
// noise, and cosines run higher than keyword values, as they do with a real model.
func randomQuery(r *rand.Rand) (words, cosines table) {
	for range 2000 {
		topical := math.Pow(r.Float64(), 60)
		words = append(words, 0.4*topical*(0.5+0.5*r.Float64()))
		cosines = append(cosines, 0.05+0.1*r.Float64()+0.6*topical*(0.5+0.5*r.Float64()))
	}
	return words, cosines
}

// embedFirst keeps the vectors of the first count chunks only.
func embedFirst(cosines table, count int) table {
	partial := slices.Clone(cosines)
	for key := count; key < len(partial); key++ {
		partial[key] = math.NaN()
	}
	return partial
}

func TestChunksWithoutVectorsGetTheirShareOfTheHits(t *testing.T) {
	const queries = 40
	for _, share := range []float64{0.05, 0.25, 0.5, 0.75, 0.95} {
		r := rand.New(rand.NewPCG(3, 4))
		embeddedHits := 0.0
		for range queries {
			words, cosines := randomQuery(r)
			count := int(share * float64(len(cosines)))
			for _, hit := range rank(t, words, embedFirst(cosines, count), 10) {
				if int(hit.Key) < count {
					embeddedHits++
				}
			}
		}
		got := embeddedHits / (10 * queries)
		if math.Abs(got-share) > 0.1 {
			t.Errorf("%.2f of the chunks have vectors, but %.2f of the hits", share, got)
		}
	}
}

func TestAKeywordHitScoresAlikeWithoutItsVector(t *testing.T) {
	// The model agrees with the keywords, on a scale of its own that the estimate has to find.
	for _, scale := range []float64{0.5, 1, 2} {
		words := make(table, 2000)
		cosines := make(table, 2000)
		for key := range 40 {
			words[key] = 0.4 - 0.01*float64(key)
			cosines[key] = scale * words[key]
		}
		before := scoresByKey(rank(t, words, cosines, 10))
		cosines[0] = math.NaN()
		after := scoresByKey(rank(t, words, cosines, 10))
		if math.Abs(after[0]-before[0]) > 0.05 {
			t.Errorf("scale %v: the hit scores %.2f with its vector and %.2f without", scale, before[0], after[0])
		}
	}
}

func TestTheBestChunkStaysFirstWithoutItsVector(t *testing.T) {
	// Chunk 0 is a little better than chunk 2, which gains by feedback as soon as it is the only guide.
	words := make(table, 100)
	cosines := make(table, 100)
	words[0], cosines[0] = 0.53, math.NaN()
	words[2], cosines[2] = 0.5, 0.5
	best := rank(t, words, cosines, 1)[0]
	if best.Key != 0 {
		t.Errorf("the first hit is %v", best)
	}
}

func scoresByKey(hits []corpus.Hit) map[uint64]float64 {
	scores := map[uint64]float64{}
	for _, hit := range hits {
		scores[hit.Key] = hit.Score
	}
	return scores
}

func TestNonsenseStaysLowWithAHandfulOfVectors(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, count := range []int{1, 2, 5, 20} {
		var words, cosines table
		for range 500 {
			words = append(words, 0.2*math.Pow(r.Float64(), 20))
			cosines = append(cosines, 0.05+0.15*r.Float64())
		}
		best := rank(t, words, embedFirst(cosines, count), 1)[0]
		if best.Score >= 0.3 {
			t.Errorf("with %d vectors, nonsense finds %v", count, best)
		}
	}
}

func TestWeakKeywordHitsDoNotInflateTheEstimate(t *testing.T) {
	// Chunks 0 and 2 hold the query's rare word, and the rest only its common one. Chunk 2 has no vector.
	words := slices.Repeat(table{0.01}, 200)
	cosines := slices.Repeat(table{0.3}, 200)
	words[0], words[2] = 0.5, 0.45
	cosines[0], cosines[2] = 0.7, math.NaN()
	// These unrelated chunks keep the baseline low.
	words = append(words, make(table, 2000)...)
	cosines = append(cosines, make(table, 2000)...)
	hits := rank(t, words, cosines, 2)
	if hits[0].Key != 0 || hits[1].Key != 2 {
		t.Errorf("the first hits are %v", hits)
	}
}

func TestPartsExplainAPartlyEmbeddedRanking(t *testing.T) {
	words, cosines := randomQuery(rand.New(rand.NewPCG(9, 10)))
	for _, hit := range rank(t, words, embedFirst(cosines, 1000), 20) {
		parts := hit.Parts
		keyword := (parts["keyword"] + parts["keyword_context"]) / 2
		vector := parts["vector_trust"]*parts["vector"] + (1-parts["vector_trust"])*parts["vector_estimate"]
		relevance := parts["keyword_weight"]*keyword + (1-parts["keyword_weight"])*vector + parts["feedback"]
		if math.Abs(relevance-parts["relevance"]) > 1e-9 {
			t.Errorf("%v adds up to %v", parts, relevance)
		}
	}
}
