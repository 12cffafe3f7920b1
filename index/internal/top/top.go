// Package top keeps the best few of many scored chunks.
package top

import (
	"cmp"
	"math"
	"slices"
)

// Item is a scored chunk. Of two with equal scores, the earlier is the better.
type Item struct {
	Score   float64
	Segment uint32
	Chunk   uint32
}

// Compare orders items from best to worst.
func Compare(a, b Item) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return cmp.Or(cmp.Compare(a.Segment, b.Segment), cmp.Compare(a.Chunk, b.Chunk))
}

// better is Compare(a, b) < 0, and small enough to be inlined.
func better(a, b Item) bool {
	if a.Score != b.Score {
		return a.Score > b.Score
	}
	return a.Segment < b.Segment || a.Segment == b.Segment && a.Chunk < b.Chunk
}

// Heap holds the best items pushed so far, with the worst at the root. It does not use container/heap, whose calls
// through an interface would be in the innermost loop of a search.
type Heap struct {
	limit int
	items []Item
}

// New returns a heap that keeps limit items, which must be at least one.
func New(limit int) *Heap {
	return &Heap{limit: limit, items: make([]Item, 0, min(limit, 1024))}
}

// Threshold is the score below which an item is certain to be refused.
func (h *Heap) Threshold() float64 {
	if len(h.items) < h.limit {
		return math.Inf(-1)
	}
	return h.items[0].Score
}

// Push offers an item.
func (h *Heap) Push(item Item) {
	if len(h.items) < h.limit {
		h.items = append(h.items, item)
		if len(h.items) == h.limit {
			// A list that is sorted from worst to best is a valid heap.
			slices.SortFunc(h.items, func(a, b Item) int { return Compare(b, a) })
		}
		return
	}
	if !better(item, h.items[0]) {
		return
	}

	// The item replaces the root, and sinks below every child that is worse.
	i := 0
	for child := 1; child < len(h.items); child = 2*i + 1 {
		if child+1 < len(h.items) && better(h.items[child], h.items[child+1]) {
			child++
		}
		if !better(item, h.items[child]) {
			break
		}
		h.items[i] = h.items[child]
		i = child
	}
	h.items[i] = item
}

// Sorted returns the items, best first. The heap must not be used afterwards.
func (h *Heap) Sorted() []Item {
	slices.SortFunc(h.items, Compare)
	return h.items
}
