package layout

import (
	"slices"
)

// A Box is a rectangle, in points. Since y grows downwards, its Top is less than its Bottom.
type Box struct{ Left, Right, Top, Bottom float32 }

// Height returns the distance from Top to Bottom.
func (b Box) Height() float32 { return b.Bottom - b.Top }

// Width returns the distance from Left to Right.
func (b Box) Width() float32 { return b.Right - b.Left }

// Union returns the least box that holds both.
func (b Box) Union(o Box) Box {
	return Box{min(b.Left, o.Left), max(b.Right, o.Right), min(b.Top, o.Top), max(b.Bottom, o.Bottom)}
}

func (b Box) box() Box { return b }

// boundsOf returns the least box that holds all of some words, lines or the like. It is zero if there are none.
func boundsOf[T interface{ box() Box }](items []T) (bounds Box) {
	for i, item := range items {
		if i == 0 {
			bounds = item.box()
		}
		bounds = bounds.Union(item.box())
	}
	return bounds
}

// centre is the horizontal midpoint, and middle the vertical one.
func (b Box) centre() float32 { return (b.Left + b.Right) / 2 }
func (b Box) middle() float32 { return (b.Top + b.Bottom) / 2 }

// holds reports whether the middle of another box is inside this one.
func (b Box) holds(o Box) bool {
	return b.Left <= o.centre() && o.centre() <= b.Right && b.Top <= o.middle() && o.middle() <= b.Bottom
}

// beside reports whether two boxes are on one line.
func (b Box) beside(o Box) bool { return -verticalGap(b, o) > 0.4*min(b.Height(), o.Height()) }

// gap is the horizontal space between two boxes. It is negative if they overlap.
func gap(a, b Box) float32 { return max(b.Left-a.Right, a.Left-b.Right) }

func verticalGap(a, b Box) float32 { return max(b.Top-a.Bottom, a.Top-b.Bottom) }

// overlap is the width that two boxes share, whatever their heights. It is negative if they are apart.
func overlap(a, b Box) float32 { return min(a.Right, b.Right) - max(a.Left, b.Left) }

func near(a, b, tolerance float32) bool { return max(a-b, b-a) <= tolerance }

// median sorts the values, and returns 0 if there are none.
func median(values []float32) float32 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// filter returns a new list of the items that pass a test.
func filter[T any](items []T, isKept func(T) bool) (kept []T) {
	for _, item := range items {
		if isKept(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func count[T any](items []T, isCounted func(T) bool) int {
	n := 0
	for _, item := range items {
		if isCounted(item) {
			n++
		}
	}
	return n
}

func countTrue(flags []bool) int { return count(flags, func(flag bool) bool { return flag }) }

func every[T any](items []T, holds func(T) bool) bool { return count(items, holds) == len(items) }
