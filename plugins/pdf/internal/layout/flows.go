package layout

import "slices"

// maxNeighbours bounds the pieces that are looked at on either side of a jump.
const maxNeighbours = 300

// flowsOf cuts the pieces wherever the order of drawing jumps up to start another column of the page, so that text that
// only happens to stand side by side is not taken for a table. The drawing also jumps up after each table cell that has
// several lines, and such a jump must not cut.
func flowsOf(pieces []Line) (flows [][]Line) {
	var jumps []int
	landings := map[int]int{}
	for i := 1; i < len(pieces); i++ {
		if rise(pieces, i) > 1.5 {
			jumps = append(jumps, i)
			landings[int(pieces[i].Left)]++
		}
	}
	start := 0
	for _, at := range jumps {
		isRepeated := landings[int(pieces[at].Left)] > 2
		if startsColumn(pieces[start:], at-start, isRepeated) {
			flows = append(flows, pieces[start:at])
			start = at
		}
	}
	return append(flows, pieces[start:])
}

// rise is how far a piece is above the one before it, in type sizes.
func rise(pieces []Line, at int) float32 {
	before := &pieces[at-1]
	piece := &pieces[at]
	if before.rotated || piece.rotated {
		return 0
	}
	return (before.Bottom - piece.Top - piece.Size) / max(min(before.Size, piece.Size), 1)
}

// startsColumn reports whether the jump before a piece starts another column of the page. The argument isRepeated says
// that several jumps land at the same margin, as they do in a table.
func startsColumn(pieces []Line, at int, isRepeated bool) bool {
	const tall, tallerThanAnyCell = 7, 25
	from := at
	for from > max(0, at-maxNeighbours) && pieces[from-1].Bottom > pieces[at].Top {
		from--
	}
	to := at
	for to < min(len(pieces), at+maxNeighbours) && pieces[to].Top < pieces[at-1].Bottom {
		to++
	}
	before := pieces[from:at]
	after := pieces[at:to]
	height := rise(pieces, at)
	if len(before) < 2 || len(after) < 2 || isRepeated && height < tallerThanAnyCell || !areApart(before, after) {
		return false
	}
	// next is the one column that follows, without those after it.
	next := after
	for i := 1; i < len(after); i++ {
		if rise(after, i) > 0.7*height {
			next = after[:i]
			break
		}
	}
	switch {
	case hasRowsOfValues(before) && hasRowsOfValues(next):
		return true
	case height < tall:
		return isColumn(before) && isColumn(next)
	case hasProse(before) || hasProse(next):
		return len(bandsOf(next)) > minColumnLines
	}
	// A table may be drawn a column at a time, and the values of a form after all its labels.
	values := count(after, func(piece Line) bool { return isValue(piece.Text) })
	labels := count(before, func(piece Line) bool { return endsWithAny(piece.Text, ":") })
	isTable := len(bandsOf(next)) == len(next) && 4*values >= len(after)
	return len(bandsOf(next)) > minColumnLines && !isTable && 2*labels < len(before)
}

// areApart reports whether a gutter runs between two sets of pieces. A page's number may stand in it.
func areApart(a, b []Line) bool {
	isLeftOf := func(left, right []Line) bool {
		edges := make([]float32, len(right))
		for i, piece := range right {
			edges[i] = piece.Left
		}
		slices.Sort(edges)
		gutter := edges[len(edges)/10]
		return count(left, func(piece Line) bool { return piece.Right > gutter }) <= len(left)/10
	}
	return isLeftOf(a, b) || isLeftOf(b, a)
}

func hasProse(pieces []Line) bool {
	return count(pieces, func(piece Line) bool { return isProse(piece) && mayRunOn(piece.Text) }) >= minColumnLines
}

// hasRowsOfValues reports whether pieces are a table by themselves: names with values beside them.
func hasRowsOfValues(pieces []Line) bool {
	return count(bandsOf(pieces), func(b band) bool { return b.hasValues() && !isValue(b.cells[0].Text) }) >= 2
}
