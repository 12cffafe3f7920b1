package vector

import (
	"context"
	"iter"
	"math"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/top"
)

// batch is the number of rows that a kernel is given at once. Assembly cannot
// be preempted, so it must not run for long.
const batch = 256

// scan is the exact search. It compares the query with every chunk that is not excluded, and pushes each into s.best.
func (s *search) scan(ctx context.Context) error {
	// A chunk waits here until its last row has been seen.
	pending := top.Item{Segment: s.segment, Score: math.Inf(-1)}
	flush := func() {
		if !math.IsInf(pending.Score, -1) {
			s.best.Push(pending)
		}
	}

	products := make([]int32, batch)
	for rows := range s.batches(s.excluded, outside) {
		if err := ctx.Err(); err != nil {
			return err
		}
		dots(products, s.query.codes, s.codes, rows)
		threshold := s.best.Threshold()
		for i, row := range rows {
			score := float64(float32(products[i]) * s.scale(row) * s.query.scale)
			if score < threshold {
				continue
			}
			chunk := s.chunk(int(row))
			if chunk != pending.Chunk {
				flush()
				threshold = s.best.Threshold()
				pending.Chunk = chunk
				pending.Score = math.Inf(-1)
			}
			pending.Score = max(pending.Score, mustBeFinite(score))
		}
	}
	flush()
	return nil
}

// A side says whether a chunk is in a set.
type side bool

const (
	inside  side = true
	outside side = false
)

// batches yields the rows of the chunks on one side of a set. The other rows cost nothing, so a tight filter makes a
// scan cheap.
func (s *Space) batches(set *bitset.BitSet, wanted side) iter.Seq[[]uint32] {
	return func(yield func([]uint32) bool) {
		rows := make([]uint32, 0, batch)
		for row := 0; row < s.Rows; {
			found, end := s.runFrom(set, row)
			for ; found == wanted && row < end; row++ {
				rows = append(rows, uint32(row))
				if len(rows) < batch {
					continue
				}
				if !yield(rows) {
					return
				}
				rows = rows[:0]
			}
			row = end
		}
		yield(rows)
	}
}

// runFrom returns the side of a set that a row's chunk is on, and the first row after it that is on the other side.
func (s *Space) runFrom(set *bitset.BitSet, row int) (_ side, end int) {
	chunk := uint(s.chunk(row))
	if set.Test(chunk) {
		next, ok := set.NextClear(chunk)
		if !ok {
			next = set.Len()
		}
		return inside, s.firstRow(row+1, next)
	}
	if next, ok := set.NextSet(chunk); ok {
		return outside, s.firstRow(row+1, next)
	}
	return outside, s.Rows
}
