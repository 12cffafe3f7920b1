package vector

import (
	"context"
	"math"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/index/internal/top"
	"github.com/anole/anole/internal/corpus"
)

// deadSample bounds the work of taking a segment's deleted vectors out of its stored sum. If there are more than this,
// an even sample of them stands for all.
const deadSample = 2048

// View is one space across the segments of an index. It is safe for concurrent
// use, and must be made and used under [container.Guard].
type View struct {
	// Spaces has nil for a segment that lacks the space.
	Spaces []*Space
	// Count is the number of vectors outside deleted chunks.
	Count int
	name  string
	sum   []byte
}

// NewView joins the spaces of a name, given each segment's deleted chunks.
func NewView(name string, spaces []*Space, dead []*bitset.BitSet) *View {
	v := &View{Spaces: spaces, name: name}
	var sum []float32
	for i, s := range spaces {
		if s == nil {
			continue
		}
		// Should dimensions differ, no query fits, and the sum is never used.
		sum = append(sum, make([]float32, max(0, s.Dimensions-len(sum)))...)
		v.Count += s.addLive(sum[:s.Dimensions], dead[i])
	}
	v.sum = corpus.AppendVectors(nil, sum)
	return v
}

// addLive adds the vectors outside the dead chunks to sum, and counts them.
func (s *Space) addLive(sum []float32, dead *bitset.BitSet) int {
	var gone []uint32
	for rows := range s.batches(dead, inside) {
		gone = append(gone, rows...)
	}
	if len(gone) == s.Rows {
		return 0
	}
	for i := range sum {
		sum[i] += floatAt(s.sum, i)
	}
	samples := min(len(gone), deadSample)
	for n := range samples {
		row := gone[n*len(gone)/samples]
		weight := s.scale(row) * float32(len(gone)) / float32(samples)
		for i, code := range s.row(row)[:len(sum)] {
			sum[i] -= weight * float32(int8(code))
		}
	}
	return s.Rows - len(gone)
}

// Sum returns the sum of the cosines between q and all vectors outside deleted chunks.
func (v *View) Sum(q *Query) float64 {
	if v.Count == 0 {
		return 0
	}
	return q.dot(v.sum)
}

// Nearest returns the n nearest chunks that are not excluded, best first, with
// their exact cosines. Where it walks a graph, it may miss some, but it
// returns fewer only if there are no more. A width other than 0 overrides the
// beam that each graph asks for.
func (v *View) Nearest(ctx context.Context, q *Query, excluded []*bitset.BitSet, n, width int) ([]top.Item, error) {
	// Rounding to int8 moves a chunk by a few ranks, so more are kept than are wanted.
	estimated := top.New(n + n/4 + 16)
	var step float32
	for i, space := range v.Spaces {
		if space == nil {
			continue
		}
		s := search{Space: space, query: q, segment: uint32(i), excluded: excluded[i], wanted: n, best: estimated}
		if err := s.run(ctx, width); err != nil {
			return nil, err
		}
		step = max(step, space.Step)
	}

	// The candidates are rescored with their float32 vectors, until even the rounding error could not lift one among
	// the best. That error is uniform within a step on each side, which gives it a deviation of step/√12.
	slack := errorSpread * math.Hypot(float64(step), float64(q.scale)) / math.Sqrt(12)
	exact := top.New(n)
	for _, item := range estimated.Sorted() {
		if item.Score+slack < exact.Threshold() {
			break
		}
		var err error
		item.Score, err = v.Spaces[item.Segment].Cosine(q, item.Chunk)
		if err != nil {
			return nil, err
		}
		if math.IsNaN(item.Score) {
			return nil, container.Damaged("vectors are out of order")
		}
		exact.Push(item)
	}
	return exact.Sorted(), nil
}
