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
const batch = 512

// Scan offers every chunk that is not excluded to best, with its cosine as the
// int8 codes estimate it.
func (s *Space) Scan(ctx context.Context, q *Query, segment uint32, excluded *bitset.BitSet, best *top.Heap) error {
	// A chunk waits here until its last row has been seen.
	pending := top.Item{Segment: segment, Score: math.Inf(-1)}
	flush := func() {
		if !math.IsInf(pending.Score, -1) {
			best.Push(pending)
		}
	}
	for first, dots := range s.batches(q, excluded, false) {
		if err := ctx.Err(); err != nil {
			return err
		}
		threshold := best.Threshold()
		scales := s.scales[4*first:]
		for i, dot := range dots {
			score := float64(float32(dot) * floatAt(scales, i) * q.scale)
			if score < threshold {
				continue
			}
			if chunk := s.chunk(first + i); chunk != pending.Chunk {
				flush()
				threshold = best.Threshold()
				pending.Chunk, pending.Score = chunk, math.Inf(-1)
			}
			pending.Score = max(pending.Score, mustBeFinite(score))
		}
	}
	flush()
	return nil
}

// Background returns the number of vectors outside the dead chunks, and the sum
// of their cosines with q. It reads only the dead rows.
func (s *Space) Background(q *Query, dead *bitset.BitSet) (count int, sum float64) {
	count, sum = s.Rows, q.dot(s.sum)
	for first, dots := range s.batches(q, dead, true) {
		count -= len(dots)
		for i, dot := range dots {
			sum -= float64(float32(dot) * floatAt(s.scales, first+i) * q.scale)
		}
	}
	return count, mustBeFinite(sum)
}

// batches yields a first row and the dot products from there on, for the chunks
// that are in set, or for those that are not. The other rows are never read, so
// a tight filter makes a scan cheap.
func (s *Space) batches(q *Query, set *bitset.BitSet, in bool) iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		for row := 0; row < s.Rows; {
			chunk := uint(s.chunk(row))
			member, end := set.Test(chunk), s.Rows
			if member {
				next, ok := set.NextClear(chunk)
				if !ok {
					next = set.Len()
				}
				end = s.firstRow(row+1, next)
			} else if next, ok := set.NextSet(chunk); ok {
				end = s.firstRow(row+1, next)
			}
			for ; member == in && row < end; row += batch {
				out := q.dots[:min(batch, end-row)]
				dots(out, q.codes, s.codes[row*len(q.codes):])
				if !yield(row, out) {
					return
				}
			}
			row = end
		}
	}
}
