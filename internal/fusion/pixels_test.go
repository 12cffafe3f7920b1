package fusion

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/anole/anole/internal/bm25"
	"github.com/anole/anole/internal/corpus"
)

// However low and close a model's cosines are, an outlier counts as a good
// passage does, and the best of mere noise as a poor one.
func TestPicturesAreJudgedByTheirOwnSpread(t *testing.T) {
	for _, count := range []int{12, 50, 3000} {
		for _, model := range []pixelScale{{0.2, 0.03}, {0.05, 0.004}, {0.9, 0.01}} {
			random := rand.New(rand.NewPCG(1, uint64(count)))
			space := Space{Count: count}
			all := make([]Match, count)
			for i := range all {
				all[i].Value = model.mean + model.deviation*random.NormFloat64()
				space.Sum += all[i].Value
			}
			slices.SortFunc(all, func(a, b Match) int { return cmp.Compare(b.Value, a.Value) })
			s := pixelScaleOf(space, all[:min(count, firstDepth)])
			noise := s.similarity(all[0].Value)
			outlier := s.similarity(model.mean + 7*model.deviation)
			if noise > 0.47 || outlier < 0.5 {
				t.Errorf("%d of %v: noise is %.2f, and an outlier %.2f", count, model, noise, outlier)
			}
		}
	}
}

// Captions are embedded by the text model, so the nearest of them is as far from an off-topic query as its cosine
// says, however it stands out among the others.
func TestACaptionThatIsFarScoresLow(t *testing.T) {
	for _, c := range []struct{ nearest, least, most float64 }{{0.18, 0, 0.3}, {0.5, 0.5, 1}} {
		cosines := make(table, 150)
		space := Space{Vectors: cosines, Count: len(cosines), Name: corpus.CaptionSpace}
		for i := range cosines {
			cosines[i] = 0.01 * float64(i%5)
		}
		cosines[0] = c.nearest
		for _, cosine := range cosines {
			space.Sum += cosine
		}
		hits, err := Rank(t.Context(), nil, []Space{space}, 1, false)
		if err != nil || hits[0].Score < c.least || hits[0].Score > c.most {
			t.Errorf("a cosine of %v gives %v, %v", c.nearest, hits, err)
		}
	}
}

func TestAGuessedLabelIsNoExactMatch(t *testing.T) {
	for _, c := range []struct {
		cosine        float64
		hasIdentifier bool
		least, most   float64
	}{{0.15, false, 0, 0.3}, {0.5, false, 0.7, 1}, {0.15, true, 0.7, 1}} {
		words, cosines := make(table, 150), make(table, 150)
		words[0] = 0.65
		cosines[0] = c.cosine
		space := Space{Vectors: cosines, Count: len(cosines), Sum: c.cosine, Name: corpus.CaptionSpace}
		traits := bm25.Traits{Literal: 1, HasIdentifier: c.hasIdentifier, Scale: 1, Ceiling: 1, Chunks: usualChunks}
		hits, err := Rank(t.Context(), &Keywords{Words: words, Traits: traits}, []Space{space}, 1, false)
		if err != nil || hits[0].Score < c.least || hits[0].Score > c.most {
			t.Errorf("%+v gives %v, %v", c, hits, err)
		}
	}
}
