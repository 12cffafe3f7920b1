package layout

import (
	"cmp"
	"slices"
	"strings"
)

// leastLines is the fewest lines of prose that make a column.
const leastLines = 3

func isProse(l Line) bool { return len(l.Text) >= 16 && l.Width() > 5.5*l.Height() }

// inColumns puts pieces in the order of reading. Nearly every program draws text in
// that order, and knows more than geometry can tell, so it is changed only where it
// is plainly wrong: columns drawn across, a line of each in turn, or from the right.
func inColumns(pieces []Line, depth int) []Line {
	edge, found := secondColumn(pieces)
	if !found || depth > 3 {
		return pieces
	}
	// What crosses the gutter, such as a title, divides the page into bands.
	var crossings []float32
	for _, p := range pieces {
		if p.Left < edge && p.Right > edge {
			crossings = append(crossings, p.Top)
		}
	}
	slices.Sort(crossings)
	bands, across := make([][]Line, len(crossings)+1), make([][]Line, len(crossings)+1)
	for _, p := range pieces {
		if at, _ := slices.BinarySearch(crossings, p.Top); p.Left < edge && p.Right > edge {
			across[at] = append(across[at], p)
		} else {
			bands[at] = append(bands[at], p)
		}
	}
	var ordered []Line
	changed := false
	for i, band := range bands {
		left := slices.DeleteFunc(slices.Clone(band), func(p Line) bool { return p.Left >= edge })
		right := slices.DeleteFunc(slices.Clone(band), func(p Line) bool { return p.Left < edge })
		if isScrambled(band, left, right, edge) {
			downwards := func(a, b Line) int { return cmp.Compare(int(a.Bottom), int(b.Bottom)) }
			slices.SortStableFunc(left, downwards)
			if right = inColumns(right, depth+1); readsLeftwards(band) {
				left, right = right, left
			}
			band, changed = slices.Concat(left, right), true
		}
		ordered = slices.Concat(ordered, band, across[i])
	}
	if !changed {
		return pieces
	}
	return ordered
}

// secondColumn finds the leftmost edge at which lines of prose start with other prose to their left.
func secondColumn(pieces []Line) (edge float32, found bool) {
	prose := slices.DeleteFunc(slices.Clone(pieces), func(l Line) bool { return !isProse(l) })
	if len(prose) > 1000 {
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
	for i := 0; i+leastLines <= len(starts); i++ {
		if starts[i+leastLines-1]-starts[i] < 3 {
			return starts[i] - 2, true
		}
	}
	return 0, false
}

func isScrambled(band, left, right []Line, edge float32) bool {
	if !isColumn(left) || !isColumn(right) {
		return false
	}
	prose := slices.DeleteFunc(slices.Clone(band), func(l Line) bool { return !isProse(l) })
	turns := 0
	for i := 1; i < len(prose); i++ {
		if (prose[i].Left < edge) != (prose[i-1].Left < edge) {
			turns++
		}
	}
	// A table's cells of several lines take turns too, but far less often.
	drawnAcross := turns >= 4 && 2*turns >= 3*min(len(left), len(right)) || turns >= 4 && turns*3 >= len(prose)*2
	return drawnAcross || turns == 1 && prose[0].Left >= edge && !readsLeftwards(band)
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
	if n < leastLines || 3*n < 2*len(lines) || widths[n/2] <= 0.7*widths[n-1] {
		return false
	}
	isEven := n >= 8 && widths[n/4] > 0.85*widths[n-1]
	return 3*runsOn >= n || isEven
}

// isRightToLeft is true of Hebrew and Arabic letters.
func isRightToLeft(r rune) bool { return r >= 0x590 && r < 0x800 }

func readsLeftwards(lines []Line) bool {
	n := 0
	for _, l := range lines {
		if strings.ContainsFunc(l.Text, isRightToLeft) {
			n++
		}
	}
	return 2*n > len(lines)
}
