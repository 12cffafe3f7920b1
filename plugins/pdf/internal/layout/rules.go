package layout

import (
	"cmp"
	"slices"
	"sort"
)

// ruleTolerance is how far apart, in points, two lines may be and still meet.
const ruleTolerance = 2.5

// A ruling is the rules of a page. Horizontals are ordered downwards, and verticals to the right.
type ruling struct{ horizontals, verticals []Box }

// rulingOf joins the rules that continue each other, since most programs draw each cell's border by itself.
func rulingOf(rules []Box) ruling {
	var horizontals, verticals []Box
	for _, rule := range rules {
		if rule.Width() > rule.Height() {
			horizontals = append(horizontals, rule)
		} else {
			verticals = append(verticals, transpose(rule))
		}
	}
	// Vertical rules often have a small gap at each row, while a gap in a horizontal one shows where a column ends.
	r := ruling{joinRules(horizontals, 1.5), joinRules(verticals, 4)}
	for i, rule := range r.verticals {
		r.verticals[i] = transpose(rule)
	}
	return r
}

func transpose(b Box) Box { return Box{Left: b.Top, Right: b.Bottom, Top: b.Left, Bottom: b.Right} }

func joinRules(horizontals []Box, widestGap float32) (joined []Box) {
	const sameLevel = 1
	downwards := func(a, b Box) int { return cmp.Compare(a.middle(), b.middle()) }
	slices.SortFunc(horizontals, downwards)
	for len(horizontals) > 0 {
		n := 1
		for n < len(horizontals) && horizontals[n].middle()-horizontals[0].middle() < sameLevel {
			n++
		}
		level := horizontals[:n]
		horizontals = horizontals[n:]
		slices.SortFunc(level, func(a, b Box) int { return cmp.Compare(a.Left, b.Left) })
		joined = append(joined, level[0])
		for _, rule := range level[1:] {
			last := &joined[len(joined)-1]
			if rule.Left-last.Right <= widestGap {
				*last = last.Union(rule)
			} else {
				joined = append(joined, rule)
			}
		}
	}
	slices.SortStableFunc(joined, downwards)
	return joined
}

// horizontalsBetween returns those whose level is from top to bottom.
func (r ruling) horizontalsBetween(top, bottom float32) []Box {
	return within(r.horizontals, Box.middle, top, bottom)
}

// verticalsBetween returns those whose place is from left to right.
func (r ruling) verticalsBetween(left, right float32) []Box {
	return within(r.verticals, Box.centre, left, right)
}

// within returns the items, which are ordered by a position, that lie from one position to another.
func within[T any](items []T, position func(T) float32, from, to float32) []T {
	items = items[sort.Search(len(items), func(i int) bool { return position(items[i]) >= from }):]
	return items[:sort.Search(len(items), func(i int) bool { return position(items[i]) > to })]
}

// standsBetween reports whether a vertical rule parts two boxes on one line.
func (r ruling) standsBetween(a, b Box) bool {
	rules := r.verticalsBetween(min(a.Right, b.Right), max(a.Left, b.Left))
	return slices.ContainsFunc(rules, func(rule Box) bool {
		return rule.Top < a.Top+0.2*a.Height() && rule.Bottom > a.Bottom-0.2*a.Height()
	})
}

// separates reports whether a rule runs between two bands, above the text of the lower one.
func (r ruling) separates(upper, lower band) bool {
	rules := r.horizontalsBetween(upper.baseline, lower.baseline-0.6*lower.size)
	return slices.ContainsFunc(rules, func(rule Box) bool {
		isUnderline := slices.ContainsFunc(upper.cells, func(cell fragment) bool {
			return rule.Left > cell.Left-1 && rule.Right < cell.Right+1 && rule.middle() < cell.Baseline+0.25*cell.Size
		})
		return !isUnderline && overlap(rule, lower.Box) > 0
	})
}

// underlining returns the rule between a cell and the band below it, or an empty box.
func (r ruling) underlining(cell Line, below band) Box {
	for _, rule := range r.horizontalsBetween(cell.Baseline, below.baseline-0.5*below.size) {
		if rule.Left < cell.centre() && cell.centre() < rule.Right {
			return rule
		}
	}
	return Box{}
}
