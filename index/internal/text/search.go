package text

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/top"
)

// maxScores is a pool, because a [maxScore] is so large that a goroutine's stack would have to grow to hold one.
var maxScores = sync.Pool{New: func() any { return new(maxScore) }}

// scorer is a cursor on one term of a query.
type scorer struct {
	cursor
	weight float64
	// bound is the most that the term adds to a chunk of the current window.
	bound int64
	// optional says that in this window the term is only added to chunks that other terms have found.
	optional bool
}

// scorers returns one for each term that occurs in a language of a segment,
// the most common first.
func (q *Query) scorers(segment, language int) []*scorer {
	var scorers []*scorer
	for _, t := range q.Terms {
		postings := q.postings[t.Word][segment][language]
		if postings.count > 0 {
			scorers = append(scorers, &scorer{cursor: cursor{list: postings}, weight: t.Weight * fullScore})
		}
	}
	slices.SortFunc(scorers, func(x, y *scorer) int { return cmp.Compare(y.count, x.count) })
	return scorers
}

// Top returns the n best chunks, leaving out excluded[i] of segment i. Scores
// lie in 0 to 1.
func (q *Query) Top(ctx context.Context, n int, excluded []*bitset.BitSet) ([]top.Item, error) {
	m := maxScores.Get().(*maxScore)
	m.norm = q.norm
	m.best = top.New(n)
	for i, s := range q.segments {
		m.segment = uint32(i)
		m.reader = s.Reader
		m.excluded = excluded[i]
		for language := range s.languages {
			if err := m.searchSegment(ctx, q.scorers(i, language)); err != nil {
				return nil, err
			}
		}
	}
	items := m.best.Sorted()

	// Only a search that has run to its end leaves all sums at zero, so only then does m go back to the pool.
	m.best = nil
	m.reader = nil
	m.excluded = nil
	maxScores.Put(m)

	for i := range items {
		items[i].Score = share(items[i].Score)
	}
	return items, nil
}

// Scores returns the scores of some chunks of a segment, which must ascend.
func (q *Query) Scores(segment int, chunks []uint32) []float64 {
	s := q.segments[segment]
	scores := make([]float64, len(chunks))
	for language := range s.languages {
		for _, c := range q.scorers(segment, language) {
			for i, chunk := range chunks {
				if c.seek(chunk) == chunk {
					scores[i] += float64(q.norm.score(c.weight, c.frequency(), s.length(chunk)))
				}
			}
		}
	}
	for i := range scores {
		scores[i] = share(scores[i])
	}
	return scores
}
