package vector

import (
	"context"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/top"
)

var walkers = sync.Pool{New: func() any { return new(walker) }}

// search is one query's search of one space.
type search struct {
	*Space
	query    *Query
	segment  uint32
	excluded *bitset.BitSet
	// wanted is the number of chunks that must be found, if there are as many.
	wanted int
	best   *top.Heap
}

// run offers the nearest chunks that are not excluded to best, with their
// cosines as the codes estimate them. It walks the graph where that is cheaper
// than a scan. A width of 0 leaves the beam to the graph.
func (s *search) run(ctx context.Context, width int) error {
	if s.graph == nil {
		return s.scan(ctx)
	}
	if width == 0 {
		width = max(s.graph.width, s.wanted+s.wanted/2)
	}
	width = max(width, s.wanted)

	// share is the part of the chunks that the filter admits.
	share := 1.0
	var isBarred func(row uint32) bool
	excluded := s.excluded.Count()
	if excluded > 0 {
		share -= float64(excluded) / float64(s.excluded.Len())
		isBarred = s.isBarred
	}
	w := walkers.Get().(*walker)
	defer w.release()

	// A filter may exclude just what is near the query. The walk then gives up
	// when it has cost as much as the scan will.
	budget := int(share*float64(s.Rows)) / walkCost
	for ; float64(width) < share*float64(widestWalk(budget)); width *= 2 {
		if err := ctx.Err(); err != nil {
			return err
		}
		hasEnded := w.walk(s.graph, s.query.codes, width, budget, isBarred)
		if !hasEnded || w.room > 0 {
			break
		}
		// The beam was too narrow if a few long chunks filled it with their windows,
		// or if the filter sent it far from the query, where links guide it poorly.
		isAstray := share*float64(len(w.nodes)) > 2*float64(width)
		found := s.chunksOf(w)
		if !isAstray && len(found) >= max(s.wanted, width*2/3) {
			for _, item := range found {
				s.best.Push(item)
			}
			return nil
		}
		budget = w.budget
	}
	return s.scan(ctx)
}

// release returns a walker to the pool, without its references to the segment.
func (w *walker) release() {
	w.graph = nil
	w.query = nil
	w.isBarred = nil
	walkers.Put(w)
}

// isBarred reports whether a node stands only for excluded chunks.
func (s *search) isBarred(row uint32) bool {
	for ok := true; ok; row, ok = s.graph.twin(row) {
		if !s.excluded.Test(uint(s.chunk(int(row)))) {
			return false
		}
	}
	return true
}

// chunksOf returns the chunks in a walker's beam, each with its best score.
func (s *search) chunksOf(w *walker) []top.Item {
	found := w.found[:0]
	w.visited.reset(s.Rows)
	for _, n := range w.nodes {
		if n&barred != 0 {
			continue
		}
		score := mustBeFinite(float64(n.score() * s.query.scale))
		// A node also stands for its twins, which all have the same score. The earliest win ties, so no more of them
		// are taken than are wanted.
		enough := len(found) + s.wanted
		for row, ok := n.row(), true; ok && len(found) < enough; row, ok = s.graph.twin(row) {
			// A chunk is remembered by its first row, since several of its rows may be in the beam.
			chunk := s.chunk(int(row))
			first := int(row)
			for first > 0 && s.chunk(first-1) == chunk {
				first--
			}
			if !s.excluded.Test(uint(chunk)) && w.visited.add(uint32(first)) == 1 {
				found = append(found, top.Item{Score: score, Segment: s.segment, Chunk: chunk})
			}
		}
	}
	w.found = found
	return found
}
