package index

import (
	"context"
	"math"

	"github.com/anole/anole/index/internal/text"
	"github.com/anole/anole/index/internal/vector"
	"github.com/anole/anole/internal/fusion"
)

// contexts finds the [fusion.Context] of each of some ascending chunks, which is the text around it. Neighbours share
// one, so it returns the distinct contexts, and for each chunk the index of its own.
func (s *Searcher) contexts(refs []fusion.Ref) (contexts []text.Range, indexes []int) {
	indexes = make([]int, len(refs))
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
		c := text.Range{Segment: segment, First: first + uint32(from), End: first + uint32(to)}
		if i == 0 || c != contexts[len(contexts)-1] {
			contexts = append(contexts, c)
		}
		indexes[i] = len(contexts) - 1
	}
	return contexts, indexes
}

func (r *keywordRetriever) Contexts(_ context.Context, refs []fusion.Ref) ([]float64, error) {
	contexts, indexes := r.searcher.contexts(refs)
	scores := r.query.RangeScores(contexts)
	values := make([]float64, len(refs))
	for i, index := range indexes {
		values[i] = scores[index]
	}
	return values, nil
}

func (r *vectorRetriever) Likeness(_ context.Context, guides []fusion.Match, refs []fusion.Ref) ([]float64, error) {
	sum := make([]float32, r.query.Dimensions())
	for _, guide := range guides {
		segment, chunk := r.searcher.locate(guide.Ref)
		space := r.view.Spaces[segment]
		if space != nil {
			space.AddMean(sum, chunk, float32(guide.Value))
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
		space := r.view.Spaces[segment]
		if space != nil {
			values[i] = space.Mean(query, chunk)
		}
	}
	return values, nil
}
