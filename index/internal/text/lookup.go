package text

import (
	"context"
	"maps"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/top"
	"github.com/anole/anole/internal/corpus"
)

// LookUp returns the n chunks whose marks weigh most, leaving out excluded[i] of segment i.
func LookUp(
	ctx context.Context, segments []Segment, lookup *corpus.Lookup, n int, excluded []*bitset.BitSet,
) ([]top.Item, error) {
	best := top.New(n)
	for i, s := range segments {
		for language := range s.languages {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for chunk, weight := range s.weighMarks(language, lookup) {
				if !excluded[i].Test(uint(chunk)) {
					best.Push(top.Item{Score: float64(weight), Segment: uint32(i), Chunk: chunk})
				}
			}
		}
	}
	return best.Sorted(), nil
}

// weighMarks returns the sum of the weights for each chunk of a language that has a needed mark.
func (s Segment) weighMarks(language int, lookup *corpus.Lookup) map[uint32]int {
	weights := map[uint32]int{}
	for _, mark := range lookup.Needed {
		c := newCursor(s.list(language, mark.Term))
		for chunk := c.seek(0); chunk != exhausted; chunk = c.seek(chunk + 1) {
			weights[chunk] += mark.Weight
		}
	}
	chunks := slices.Sorted(maps.Keys(weights))
	for _, mark := range lookup.Preferred {
		c := newCursor(s.list(language, mark.Term))
		for _, chunk := range chunks {
			if c.seek(chunk) == chunk {
				weights[chunk] += mark.Weight
			}
		}
	}
	return weights
}
