package index

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/index/internal/text"
	"github.com/anole/anole/index/internal/vector"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/filter"
	"github.com/anole/anole/internal/fusion"
)

// Searcher searches some segments as one index. It is safe for concurrent use.
type Searcher struct {
	// segments are in the order of their keys.
	segments []*Segment
	// prepare runs before the first search. For each segment it sets dead to the deleted chunks, and texts to the
	// keyword index without them.
	prepare func() error
	dead    []*bitset.BitSet
	texts   []text.Segment
	// views has a *vector.View for each space that has been searched.
	views sync.Map
}

// NewSearcher returns a searcher of the segments, which must stay open while it
// is used and must not share a key. The sorted keys in dead are those of deleted
// documents. It reads nothing, so it is cheap to make one after each change.
func NewSearcher(segments []*Segment, dead []uint64) *Searcher {
	s := &Searcher{segments: slices.Clone(segments)}
	slices.SortFunc(s.segments, func(a, b *Segment) int {
		return cmp.Compare(a.manifest.FirstKey, b.manifest.FirstKey)
	})
	dead = slices.Compact(slices.Clone(dead))
	s.prepare = sync.OnceValue(func() error {
		return s.guard(func() error {
			for _, segment := range s.segments {
				chunks := segment.chunksOf(dead)
				s.dead = append(s.dead, chunks)
				s.texts = append(s.texts, segment.text.Without(chunks))
			}
			return nil
		})
	})
	return s
}

// guard runs read, and turns a panic into an error. That error is damage only if a segment fails its checksum.
func (s *Searcher) guard(read func() error) error {
	err := container.Guard(read)
	if !errors.Is(err, container.ErrPanic) {
		return err
	}
	for _, segment := range s.segments {
		if err := segment.Verify(); err != nil {
			return err
		}
	}
	return err
}

// chunksOf returns the chunks of the documents with the given sorted keys.
func (s *Segment) chunksOf(keys []uint64) *bitset.BitSet {
	chunks := bitset.New(uint(s.manifest.Chunks))
	from, _ := slices.BinarySearch(keys, s.manifest.FirstKey)
	for _, key := range keys[from:] {
		if key > s.manifest.LastKey {
			break
		}
		if i, ok := s.documents.find(key); ok {
			s.documents.mark(chunks, i)
		}
	}
	return chunks
}

// Search returns the best chunks, best first, with ties in the order of key and
// chunk. A greater limit extends the same ranking, except that in a large
// segment, which is searched by its graph, it may find a chunk that a lesser
// one missed.
//
// Damage that a search runs into gives [ErrDamaged], and [Segment.Verify] then
// tells which segment has it. Damage that still looks like an index can give
// wrong hits, and only Verify finds that.
func (s *Searcher) Search(ctx context.Context, q corpus.Query) (hits []corpus.Hit, err error) {
	if err := cmp.Or(ctx.Err(), s.prepare()); err != nil {
		return nil, err
	}
	err = s.guard(func() (err error) {
		hits, err = s.search(ctx, q)
		return err
	})
	return hits, err
}

// Nearest returns the n chunks of a space that are nearest to v, best first,
// with their cosines as scores. Width is the beam with which graphs are walked:
// a wider one is slower and misses less, and 0 chooses as Search does.
func (s *Searcher) Nearest(ctx context.Context, space string, v []float32, n, width int) ([]corpus.Hit, error) {
	err := cmp.Or(ctx.Err(), s.prepare())
	if err != nil || n <= 0 {
		return nil, err
	}
	n = min(n, math.MaxInt32/2)
	var hits []corpus.Hit
	err = s.guard(func() error {
		view := s.view(space)
		query, err := vector.NewQuery(view, v)
		if err != nil {
			return err
		}
		items, err := view.Nearest(ctx, query, s.dead, n, width)
		hits = fusion.Hits(s.matches(items))
		return err
	})
	return hits, err
}

func (s *Searcher) search(ctx context.Context, q corpus.Query) ([]corpus.Hit, error) {
	excluded, err := s.excluded(ctx, q.Filter)
	if err != nil {
		return nil, err
	}
	excluded = s.excludeByKey(excluded, q.Only, q.Except)
	if q.Lookup != nil {
		return s.lookUp(ctx, q, excluded)
	}
	if strings.TrimSpace(q.Text) == "" {
		return s.rank(ctx, q, nil, excluded)
	}

	query := text.NewQuery(s.texts, q.Text, q.Fuzzy)
	search := fusion.TextSearch{
		Parsed:  query.Parsed,
		Reading: query.Reading,
		Hybrid:  len(q.Vectors) > 0,
		Limit:   q.Limit,
		All:     func() ([]corpus.Hit, error) { return s.rank(ctx, q, query, excluded) },
		WithPhrases: func() ([]corpus.Hit, error) {
			excluded, err := excludeWithoutPhrases(ctx, query, excluded)
			if excluded == nil {
				return nil, err
			}
			return s.rank(ctx, q, query, excluded)
		},
	}
	return search.Hits()
}

// excludeByKey also excludes the documents in except and, unless only is nil, those that are not in only.
func (s *Searcher) excludeByKey(before []*bitset.BitSet, only, except []uint64) []*bitset.BitSet {
	if only == nil && len(except) == 0 {
		return before
	}
	excluded := make([]*bitset.BitSet, len(before))
	for i, segment := range s.segments {
		excluded[i] = before[i].Union(segment.chunksOf(except))
		if only != nil {
			excluded[i].InPlaceUnion(segment.chunksOf(only).Complement())
		}
	}
	return excluded
}

// lookUp finds chunks by their marks.
func (s *Searcher) lookUp(ctx context.Context, q corpus.Query, excluded []*bitset.BitSet) ([]corpus.Hit, error) {
	if q.Limit <= 0 {
		return nil, nil
	}
	items, err := text.LookUp(ctx, s.texts, q.Lookup, q.Limit, excluded)
	return fusion.Hits(s.matches(items)), err
}

// rank ranks the chunks that are not excluded. The keyword query is nil in a search by vectors alone.
func (s *Searcher) rank(
	ctx context.Context, q corpus.Query, query *text.Query, excluded []*bitset.BitSet,
) ([]corpus.Hit, error) {
	var keywords *fusion.Keywords
	if query != nil {
		keywords = &fusion.Keywords{
			Words:  &keywordRetriever{searcher: s, query: query, excluded: excluded},
			Traits: query.Traits,
		}
	}
	var spaces []fusion.Space
	for _, name := range slices.Sorted(maps.Keys(q.Vectors)) {
		space, err := s.searchSpace(name, q.Vectors[name], excluded)
		if err != nil {
			return nil, err
		}
		spaces = append(spaces, space)
	}
	return fusion.Rank(ctx, keywords, spaces, q.Limit, q.Explain)
}

// excluded returns, for each segment, the chunks that are dead or filtered out.
func (s *Searcher) excluded(ctx context.Context, f corpus.Filter) ([]*bitset.BitSet, error) {
	matcher, err := filter.Compile(f)
	if err != nil {
		return nil, err
	}
	if matcher.AdmitsAll() {
		return s.dead, nil
	}
	excluded := make([]*bitset.BitSet, len(s.segments))
	for i, segment := range s.segments {
		rejected, err := segment.filters.Get(matcher, func() (*bitset.BitSet, error) {
			return segment.rejected(ctx, matcher)
		})
		if err != nil {
			return nil, err
		}
		excluded[i] = rejected.Union(s.dead[i])
	}
	return excluded, nil
}
