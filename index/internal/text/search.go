package text

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/top"
)

// window is the number of chunks that are scored together. Bounds are tighter
// in a small one; the work to set one up weighs less in a large one.
const window = 2048

// scorer is a cursor on one term of a query.
type scorer struct {
	cursor
	weight float64
	// bound is the most that the term adds to a chunk of the current window.
	bound int64
}

// scorers returns one for each term that occurs in a language of a segment.
func (q *Query) scorers(segment, language int) []*scorer {
	var scorers []*scorer
	for _, t := range q.terms {
		if l := t.lists[segment][language]; l.count > 0 {
			scorers = append(scorers, &scorer{cursor: cursor{list: l}, weight: t.weight})
		}
	}
	return scorers
}

// Top returns the n best chunks, leaving out excluded[i] of segment i. Scores
// lie in 0 to 1.
func (q *Query) Top(ctx context.Context, n int, excluded []*bitset.BitSet) ([]top.Item, error) {
	m := &maxScore{norm: q.norm, best: top.New(n)}
	for i, s := range q.segments {
		m.segment, m.reader, m.excluded = uint32(i), s.Reader, excluded[i]
		for language := range s.languages {
			scorers := q.scorers(i, language)
			for start := uint32(0); start < s.chunks() && len(scorers) > 0; start += window {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				m.search(scorers, start)
			}
		}
	}
	items := m.best.Sorted()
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

// maxScore is block-max MaxScore, a window at a time. Terms whose bounds add up
// to less than the score to beat cannot bring in a chunk by themselves, so only
// the others' postings are walked, and these are looked up for the few chunks
// that remain in the running.
type maxScore struct {
	norm     norm
	best     *top.Heap
	segment  uint32
	reader   *Reader
	excluded *bitset.BitSet
	sums     [window]int64
	matched  [window / 64]uint64
}

func (m *maxScore) search(scorers []*scorer, start uint32) {
	end := start + window
	for _, c := range scorers {
		c.bound = m.boundIn(c, start, end)
	}
	slices.SortFunc(scorers, func(x, y *scorer) int { return cmp.Compare(x.bound, y.bound) })
	threshold := m.threshold()
	optional, slack := 0, int64(0)
	for optional < len(scorers) && slack+scorers[optional].bound < threshold {
		slack += scorers[optional].bound
		optional++
	}
	for _, c := range scorers[optional:] {
		m.accumulate(c, start, end)
	}
	for i, word := range m.matched {
		for ; word != 0; word &= word - 1 {
			offset := i*64 + bits.TrailingZeros64(word)
			chunk, sum := start+uint32(offset), m.sums[offset]
			m.sums[offset] = 0
			if sum+slack < threshold || m.excluded.Test(uint(chunk)) {
				continue
			}
			if sum = m.complete(scorers[:optional], chunk, sum, slack, threshold); sum >= threshold {
				m.best.Push(top.Item{Score: float64(sum), Segment: m.segment, Chunk: chunk})
				threshold = m.threshold()
			}
		}
	}
	clear(m.matched[:])
}

func (m *maxScore) threshold() int64 { return int64(max(m.best.Threshold(), 1)) }

// boundIn reads skip entries only.
func (m *maxScore) boundIn(c *scorer, start, end uint32) int64 {
	if !c.skip(start) || c.decoded && c.seek(start) >= end {
		return 0
	}
	var bound int64
	for block := c.block; block < c.blockCount(); block++ {
		bound = max(bound, m.norm.bound(c.weight, c.blockImpact(block)))
		if c.lastChunk(block) >= end-1 {
			break
		}
	}
	return bound
}

// accumulate adds a term's score to every chunk of the window that holds it.
func (m *maxScore) accumulate(c *scorer, start, end uint32) {
	for chunk := c.seek(start); chunk < end; chunk = c.seek(chunk + 1) {
		at := c.at
		for ; at < c.size && c.chunks[at] < end; at++ {
			chunk = c.chunks[at]
			offset := chunk - start
			m.sums[offset] += m.norm.score(c.weight, unpack(c.frequencies, uint(at), c.frequencyWidth), m.reader.length(chunk))
			m.matched[offset/64] |= 1 << (offset % 64)
		}
		c.at = at - 1
	}
}

// complete adds the optional terms to a chunk's sum, the weightiest first, and
// gives up once the threshold is out of reach.
func (m *maxScore) complete(optional []*scorer, chunk uint32, sum, slack, threshold int64) int64 {
	for i := len(optional) - 1; i >= 0 && slack > 0 && sum+slack >= threshold; i-- {
		c := optional[i]
		slack -= c.bound
		if c.seek(chunk) == chunk {
			sum += m.norm.score(c.weight, c.frequency(), m.reader.length(chunk))
		}
	}
	return sum
}
