package index

import (
	"context"
	"math"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/index/internal/text"
	"github.com/anole/anole/index/internal/top"
	"github.com/anole/anole/index/internal/vector"
	"github.com/anole/anole/internal/fusion"
)

// keywordRetriever is the [fusion.Retriever] for a query's text.
type keywordRetriever struct {
	searcher *Searcher
	query    *text.Query
	excluded []*bitset.BitSet
}

// requirePhrases excludes the chunks that lack a quoted phrase, and reports
// whether any are left.
func (r *keywordRetriever) requirePhrases(ctx context.Context) (found bool, err error) {
	excluded := make([]*bitset.BitSet, len(r.excluded))
	for i := range excluded {
		chunks, err := r.query.WithPhrases(ctx, i)
		if err != nil {
			return false, err
		}
		chunks.InPlaceDifference(r.excluded[i])
		found = found || chunks.Any()
		excluded[i] = chunks.Complement()
	}
	r.excluded = excluded
	return found, nil
}

func (r *keywordRetriever) Top(ctx context.Context, n int) ([]fusion.Match, error) {
	items, err := r.query.Top(ctx, n, r.excluded)
	return r.searcher.matches(items), err
}

func (r *keywordRetriever) Values(_ context.Context, refs []fusion.Ref) ([]float64, error) {
	// Grouped by segment, each list of postings is walked once.
	chunks := make([][]uint32, len(r.excluded))
	places := make([][]int, len(r.excluded))
	for i, ref := range refs {
		if segment, chunk := r.searcher.locate(ref); !r.excluded[segment].Test(uint(chunk)) {
			chunks[segment], places[segment] = append(chunks[segment], chunk), append(places[segment], i)
		}
	}
	values := make([]float64, len(refs))
	for segment := range chunks {
		if len(chunks[segment]) > 0 {
			for i, score := range r.query.Scores(segment, chunks[segment]) {
				values[places[segment][i]] = score
			}
		}
	}
	return values, nil
}

// vectorRetriever is the [fusion.Retriever] for a query's vector in one space.
type vectorRetriever struct {
	searcher *Searcher
	query    *vector.Query
	// spaces has nil for a segment that lacks the space.
	spaces   []*vector.Space
	excluded []*bitset.BitSet
	// estimated is the outcome of the last scan, which kept up to kept chunks.
	estimated []top.Item
	kept      int
}

func (s *Searcher) searchSpace(name string, v []float32, excluded []*bitset.BitSet) (fusion.Space, error) {
	r := &vectorRetriever{searcher: s, excluded: excluded}
	for _, segment := range s.segments {
		r.spaces = append(r.spaces, segment.spaces[name])
	}
	var err error
	if r.query, err = vector.NewQuery(name, v, r.spaces); err != nil {
		return fusion.Space{}, err
	}
	result := fusion.Space{Retriever: r}
	for i, space := range r.spaces {
		if space != nil {
			count, sum := space.Background(r.query, s.dead[i])
			result.Count, result.Sum = result.Count+count, result.Sum+sum
		}
	}
	return result, nil
}

func (r *vectorRetriever) Top(ctx context.Context, n int) ([]fusion.Match, error) {
	// Rounding to int8 moves a chunk by a few ranks, so more are rescored than
	// are wanted.
	estimated, err := r.estimate(ctx, n+n/4+16)
	if err != nil {
		return nil, err
	}
	exact := top.New(n)
	for _, item := range estimated {
		if item.Score, err = r.spaces[item.Segment].Cosine(r.query, item.Chunk); err != nil {
			return nil, err
		}
		if math.IsNaN(item.Score) {
			return nil, container.Damaged("vectors are out of order")
		}
		exact.Push(item)
	}
	return r.searcher.matches(exact.Sorted()), nil
}

// estimate returns the n nearest chunks by their int8 codes. A scan keeps more
// than that, because fusion may come back for more and a second scan would cost
// as much as the first.
func (r *vectorRetriever) estimate(ctx context.Context, n int) ([]top.Item, error) {
	if n > r.kept {
		best := top.New(4 * n)
		for i, space := range r.spaces {
			if space != nil {
				if err := space.Scan(ctx, r.query, uint32(i), r.excluded[i], best); err != nil {
					return nil, err
				}
			}
		}
		r.estimated, r.kept = best.Sorted(), 4*n
	}
	return r.estimated[:min(n, len(r.estimated))], nil
}

func (r *vectorRetriever) Values(_ context.Context, refs []fusion.Ref) ([]float64, error) {
	values := make([]float64, len(refs))
	for i, ref := range refs {
		values[i] = math.NaN()
		if segment, chunk := r.searcher.locate(ref); r.spaces[segment] != nil {
			var err error
			if values[i], err = r.spaces[segment].Cosine(r.query, chunk); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

// matches names chunks as the store does.
func (s *Searcher) matches(items []top.Item) []fusion.Match {
	matches := make([]fusion.Match, len(items))
	for i, item := range items {
		key, chunk := s.segments[item.Segment].documents.owner(item.Chunk)
		matches[i] = fusion.Match{Ref: fusion.Ref{Key: key, Chunk: chunk}, Value: item.Score}
	}
	return matches
}

// locate is the inverse of matches.
func (s *Searcher) locate(ref fusion.Ref) (segment int, chunk uint32) {
	for i, candidate := range s.segments {
		if ref.Key < candidate.manifest.FirstKey || ref.Key > candidate.manifest.LastKey {
			continue
		}
		if document, ok := candidate.documents.find(ref.Key); ok {
			return i, candidate.documents.firstChunk(document) + uint32(ref.Chunk)
		}
	}
	panic(container.Damaged("keys are out of order"))
}
