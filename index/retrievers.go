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

// excludeWithoutPhrases returns, for each segment, the chunks that are excluded already or lack a quoted phrase.
// It returns nil if that leaves none.
func excludeWithoutPhrases(ctx context.Context, query *text.Query, before []*bitset.BitSet) ([]*bitset.BitSet, error) {
	excluded := make([]*bitset.BitSet, len(before))
	found := false
	for i := range excluded {
		chunks, err := query.WithPhrases(ctx, i)
		if err != nil {
			return nil, err
		}
		chunks.InPlaceDifference(before[i])
		found = found || chunks.Any()
		excluded[i] = chunks.Complement()
	}
	if !found {
		return nil, nil
	}
	return excluded, nil
}

func (r *keywordRetriever) Top(ctx context.Context, n int) ([]fusion.Match, error) {
	items, err := r.query.Top(ctx, n, r.excluded)
	return r.searcher.matches(items), err
}

func (r *keywordRetriever) Values(_ context.Context, refs []fusion.Ref) ([]float64, error) {
	// The chunks are grouped by segment, so that each list of postings is walked only once.
	chunks := make([][]uint32, len(r.excluded))
	indexes := make([][]int, len(r.excluded))
	for i, ref := range refs {
		segment, chunk := r.searcher.locate(ref)
		if !r.excluded[segment].Test(uint(chunk)) {
			chunks[segment] = append(chunks[segment], chunk)
			indexes[segment] = append(indexes[segment], i)
		}
	}

	values := make([]float64, len(refs))
	for segment := range chunks {
		if len(chunks[segment]) == 0 {
			continue
		}
		for i, score := range r.query.Scores(segment, chunks[segment]) {
			values[indexes[segment][i]] = score
		}
	}
	return values, nil
}

// vectorRetriever is the [fusion.Retriever] for a query's vector in one space.
type vectorRetriever struct {
	searcher *Searcher
	query    *vector.Query
	view     *vector.View
	excluded []*bitset.BitSet
}

func (s *Searcher) searchSpace(name string, v []float32, excluded []*bitset.BitSet) (fusion.Space, error) {
	view := s.view(name)
	query, err := vector.NewQuery(view, v)
	if err != nil {
		return fusion.Space{}, err
	}
	return fusion.Space{
		Vectors: &vectorRetriever{s, query, view, excluded},
		Count:   view.Count,
		Sum:     view.Sum(query),
		Name:    name,
	}, nil
}

// view returns a vector space across all segments. It is made on first use.
func (s *Searcher) view(name string) *vector.View {
	if view, ok := s.views.Load(name); ok {
		return view.(*vector.View)
	}
	spaces := make([]*vector.Space, len(s.segments))
	for i, segment := range s.segments {
		spaces[i] = segment.spaces[name]
	}
	view := vector.NewView(name, spaces, s.dead)
	s.views.Store(name, view)
	return view
}

func (r *vectorRetriever) Top(ctx context.Context, n int) ([]fusion.Match, error) {
	items, err := r.view.Nearest(ctx, r.query, r.excluded, n, 0)
	return r.searcher.matches(items), err
}

func (r *vectorRetriever) Values(_ context.Context, refs []fusion.Ref) ([]float64, error) {
	values := make([]float64, len(refs))
	for i, ref := range refs {
		segment, chunk := r.searcher.locate(ref)
		space := r.view.Spaces[segment]
		if space == nil {
			values[i] = math.NaN()
			continue
		}
		cosine, err := space.Cosine(r.query, chunk)
		if err != nil {
			return nil, err
		}
		values[i] = cosine
	}
	return values, nil
}

// matches turns chunk numbers within segments into document keys and chunk numbers within documents.
func (s *Searcher) matches(items []top.Item) []fusion.Match {
	matches := make([]fusion.Match, len(items))
	for i, item := range items {
		key, chunk := s.segments[item.Segment].documents.owner(item.Chunk)
		matches[i] = fusion.Match{Ref: fusion.Ref{Key: key, Chunk: chunk}, Value: item.Score}
	}
	return matches
}

// locate is the inverse of [Searcher.matches]. It finds the segment that has a document's chunk, and the chunk's number
// in that segment.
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
