package index

import (
	"context"
	"math"

	"github.com/anole/anole/index/internal/text"
	"github.com/anole/anole/index/internal/vector"
	"github.com/anole/anole/internal/fusion"
)

// contexts returns the distinct contexts of some ascending chunks, and which of
// them is each chunk's.
func (s *Searcher) contexts(refs []fusion.Ref) (contexts []text.Stretch, of []int) {
	of = make([]int, len(refs))
	var segment int
	var first, end uint32
	for i, ref := range refs {
		if i == 0 || ref.Key != refs[i-1].Key {
			segment, first = s.locate(fusion.Ref{Key: ref.Key})
			documents := &s.segments[segment].documents
			document, _ := documents.find(ref.Key)
			_, end = documents.span(document)
		}
		from, to := fusion.Context(ref.Chunk, int(end-first))
		c := text.Stretch{Segment: segment, First: first + uint32(from), End: first + uint32(to)}
		if i == 0 || c != contexts[len(contexts)-1] {
			contexts = append(contexts, c)
		}
		of[i] = len(contexts) - 1
	}
	return contexts, of
}

func spreadOut(values []float64, of []int) []float64 {
	out := make([]float64, len(of))
	for i, j := range of {
		out[i] = values[j]
	}
	return out
}

func (r *keywordRetriever) Contexts(_ context.Context, refs []fusion.Ref) ([]float64, error) {
	contexts, of := r.searcher.contexts(refs)
	return spreadOut(r.query.StretchScores(contexts), of), nil
}

func (r *vectorRetriever) Likeness(_ context.Context, guides []fusion.Match, refs []fusion.Ref) ([]float64, error) {
	sum := make([]float32, r.query.Dimensions())
	for _, guide := range guides {
		if segment, chunk := r.searcher.locate(guide.Ref); r.view.Spaces[segment] != nil {
			r.view.Spaces[segment].AddMean(sum, chunk, float32(guide.Value))
		}
	}
	query, err := vector.NewQuery(r.view, sum)
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(refs))
	for i, ref := range refs {
		segment, chunk := r.searcher.locate(ref)
		values[i] = math.NaN()
		if space := r.view.Spaces[segment]; space != nil {
			values[i] = space.Mean(query, chunk, chunk+1)
		}
	}
	return values, nil
}
