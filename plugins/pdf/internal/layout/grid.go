package layout

import (
	"slices"
)

// maxGridRules bounds the lines of one direction that are searched for grids. Graph paper has more.
const maxGridRules = 600

// doubleRuleGap is how far apart, in points, two parallel rules may be and still count as one double rule.
const doubleRuleGap = 1.6 * ruleTolerance

// A lattice is a set of rules that meet, and so may frame the cells of a table.
type lattice struct {
	ruling
	// xs and ys are the places of the lines between its columns and its rows, and of its edges.
	xs, ys []float32
}

// withGridTables replaces the pieces in each table that has a line around every cell by one line.
func withGridTables(pieces []Line, drawn ruling) []Line {
	owners := map[int]*[]Line{}
	for _, l := range latticesOf(drawn) {
		box := Box{Left: l.xs[0], Right: l.xs[len(l.xs)-1], Top: l.ys[0], Bottom: l.ys[len(l.ys)-1]}
		inside := filter(pieces, func(piece Line) bool { return box.holds(piece.Box) && owners[piece.order] == nil })
		t := l.table(inside)
		if t == nil || goesOnOutside(box, pieces) {
			continue
		}
		lines := []Line{t.line(box, inside[0].Size)}
		for _, piece := range inside {
			owners[piece.order] = &lines
		}
	}
	return replacePieces(pieces, owners)
}

// goesOnOutside reports whether a row of figures lies just above or below a box, which then frames only a part
// of a table.
func goesOnOutside(box Box, pieces []Line) bool {
	neighbours := filter(pieces, func(piece Line) bool {
		return !box.holds(piece.Box) && verticalGap(box, piece.Box) < 0.8*piece.Size && overlap(box, piece.Box) > 0
	})
	return slices.ContainsFunc(bandsOf(neighbours), func(b band) bool { return len(b.cells) > 2 && b.hasValues() })
}

// latticesOf returns the connected sets of rules that form at least two columns.
func latticesOf(drawn ruling) (lattices []lattice) {
	if len(drawn.verticals) == 0 || max(len(drawn.horizontals), len(drawn.verticals)) > maxGridRules {
		return nil
	}
	isUsed := map[Box]bool{}
	for _, start := range drawn.verticals {
		l := latticeOf(connectedRules(drawn, start, isUsed))
		if len(l.xs) > 2 && len(l.xs) <= maxColumns && len(l.ys) > 1 {
			lattices = append(lattices, l)
		}
	}
	return lattices
}

// connectedRules returns the unused rules that can be reached from one, and marks them as used.
func connectedRules(drawn ruling, start Box, isUsed map[Box]bool) (members []Box) {
	for queue := []Box{start}; len(queue) > 0; queue = queue[1:] {
		rule := queue[0]
		if isUsed[rule] {
			continue
		}
		isUsed[rule] = true
		members = append(members, rule)
		crossing := drawn.horizontalsBetween(rule.Top-ruleTolerance, rule.Bottom+ruleTolerance)
		if rule.Width() > rule.Height() {
			crossing = drawn.verticalsBetween(rule.Left-ruleTolerance, rule.Right+ruleTolerance)
		}
		for _, other := range crossing {
			if !isUsed[other] && max(gap(rule, other), verticalGap(rule, other)) <= ruleTolerance {
				queue = append(queue, other)
			}
		}
	}
	return members
}

func latticeOf(rules []Box) lattice {
	if len(rules) < 3 {
		return lattice{}
	}
	l := lattice{ruling: rulingOf(rules)}
	box := boundsOf(rules)
	// A table need not have lines at its edges.
	l.xs = places(l.verticals, Box.centre, box.Left, box.Right)
	l.ys = places(l.horizontals, Box.middle, box.Top, box.Bottom)
	return l
}

// places returns where some ordered rules are, between two edges. A double rule counts once.
func places(rules []Box, position func(Box) float32, first, last float32) []float32 {
	all := []float32{first}
	add := func(place float32) {
		if place-all[len(all)-1] > doubleRuleGap {
			all = append(all, place)
		}
	}
	for _, rule := range rules {
		add(position(rule))
	}
	add(last)
	return all
}

func (l lattice) hasLeftBorder(row, column int) bool {
	y := (l.ys[row] + l.ys[row+1]) / 2
	rules := l.verticalsBetween(l.xs[column]-1, l.xs[column]+doubleRuleGap)
	return slices.ContainsFunc(rules, func(rule Box) bool { return rule.Top < y && y < rule.Bottom })
}

func (l lattice) hasTopBorder(row, column int) bool {
	x := (l.xs[column] + l.xs[column+1]) / 2
	rules := l.horizontalsBetween(l.ys[row]-1, l.ys[row]+doubleRuleGap)
	return slices.ContainsFunc(rules, func(rule Box) bool { return rule.Left < x && x < rule.Right })
}
