package layout

import (
	"cmp"
	"slices"
	"strings"
)

// minColumnLines is the fewest lines of prose that make a column.
const minColumnLines = 3

// isProse is true of a piece that is too long to be a typical cell of a table.
func isProse(l Line) bool { return len(l.Text) >= 16 && l.Width() > 5.5*l.Height() }

// inColumns puts pieces in reading order. Nearly every program draws text in that order, and knows it better than
// geometry can tell. So the order is changed only where it is plainly wrong: where columns are drawn a line of each in
// turn, or starting from the right.
func inColumns(pieces []Line, depth int) []Line {
	const maxDepth = 3
	edge, found := secondColumn(pieces)
	if !found || depth > maxDepth {
		return pieces
	}

	// What crosses the gutter, such as a title, divides the page into sections that are ordered separately.
	crosses := func(p Line) bool { return p.Left < edge && p.Right > edge }
	var crossings []float32
	for _, p := range pieces {
		if crosses(p) {
			crossings = append(crossings, p.Top)
		}
	}
	slices.Sort(crossings)
	sections := make([][]Line, len(crossings)+1)
	dividers := make([][]Line, len(crossings)+1)
	for _, p := range pieces {
		at, _ := slices.BinarySearch(crossings, p.Top)
		if crosses(p) {
			dividers[at] = append(dividers[at], p)
		} else {
			sections[at] = append(sections[at], p)
		}
	}

	var ordered []Line
	changed := false
	for i, section := range sections {
		left := filter(section, func(p Line) bool { return p.Left < edge })
		right := filter(section, func(p Line) bool { return p.Left >= edge })
		if isScrambled(section, left, right, edge) {
			slices.SortStableFunc(left, func(a, b Line) int { return cmp.Compare(int(a.Bottom), int(b.Bottom)) })
			right = inColumns(right, depth+1)
			if readsLeftwards(section) {
				left, right = right, left
			}
			section = slices.Concat(left, right)
			changed = true
		}
		ordered = slices.Concat(ordered, section, dividers[i])
	}
	if !changed {
		return pieces
	}
	return ordered
}

// secondColumn finds the leftmost edge at which lines of prose start with other prose to their left.
func secondColumn(pieces []Line) (edge float32, found bool) {
	const maxProse = 1000 // The search is quadratic.
	prose := filter(pieces, isProse)
	if len(prose) > maxProse {
		return 0, false
	}
	var starts []float32
	for _, p := range prose {
		isToTheLeft := func(o Line) bool { return o.Right < p.Left && verticalGap(o.Box, p.Box) < 0 }
		if slices.ContainsFunc(prose, isToTheLeft) {
			starts = append(starts, p.Left)
		}
	}
	slices.Sort(starts)
	for i := 0; i+minColumnLines <= len(starts); i++ {
		if starts[i+minColumnLines-1]-starts[i] < 3 {
			return starts[i] - 2, true
		}
	}
	return 0, false
}

// isScrambled reports whether the two columns of a section were drawn out of reading order.
func isScrambled(section, left, right []Line, edge float32) bool {
	if !isColumn(left) || !isColumn(right) {
		return false
	}
	prose := filter(section, isProse)
	switches := 0
	for i := 1; i < len(prose); i++ {
		if (prose[i].Left < edge) != (prose[i-1].Left < edge) {
			switches++
		}
	}
	// A table whose cells have several lines switches sides too, but far less often.
	switchesOften := 2*switches >= 3*min(len(left), len(right)) || 3*switches >= 2*len(prose)
	isRightFirst := switches == 1 && prose[0].Left >= edge && !readsLeftwards(section)
	return switches >= 4 && switchesOften || isRightFirst
}

// isColumn tells running prose from a table's cells, which are short, of uneven
// width, or each begin anew.
func isColumn(lines []Line) bool {
	var widths []float32
	runsOn := 0
	for _, l := range lines {
		if isProse(l) {
			widths = append(widths, l.Width())
			if mayRunOn(l.Text) {
				runsOn++
			}
		}
	}
	slices.Sort(widths)
	n := len(widths)
	if n < minColumnLines || 3*n < 2*len(lines) || widths[n/2] <= 0.7*widths[n-1] {
		return false
	}
	isEven := n >= 8 && widths[n/4] > 0.85*widths[n-1]
	return 3*runsOn >= n || isEven
}

// isRightToLeft is true of Hebrew and Arabic letters.
func isRightToLeft(r rune) bool { return r >= 0x590 && r < 0x800 }

// readsLeftwards reports whether most of the lines have right-to-left text.
func readsLeftwards(lines []Line) bool {
	hasRightToLeft := func(l Line) bool { return strings.ContainsFunc(l.Text, isRightToLeft) }
	return 2*count(lines, hasRightToLeft) > len(lines)
}
