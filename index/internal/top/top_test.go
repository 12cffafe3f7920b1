package top

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestHeapAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(1, 20).Draw(t, "limit")
		h := New(limit)
		var all []Item
		for i, score := range rapid.SliceOfN(rapid.IntRange(-3, 3), 0, 100).Draw(t, "scores") {
			item := Item{Score: float64(score), Segment: uint32(i % 3), Chunk: uint32(i)}
			all = append(all, item)
			if item.Score >= h.Threshold() {
				h.Push(item)
			}
		}
		slices.SortFunc(all, Compare)
		if got, want := h.Sorted(), all[:min(limit, len(all))]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
