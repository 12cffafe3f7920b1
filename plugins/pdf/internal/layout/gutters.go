package layout

import "slices"

// maxColumns is more than a page has room for.
const maxColumns = 64

// columns are the horizontal ranges that a table's cells take up, from left to right and without overlap. The tops and
// bottoms of the boxes mean nothing.
type columns []Box

// under returns the first and the last column that a box overlaps. If it overlaps none, last is less than first,
// and first is the column to its right.
func (c columns) under(box Box) (first, last int) {
	const slack = 0.5
	for first < len(c) && c[first].Right <= box.Left+slack {
		first++
	}
	last = first - 1
	for last+1 < len(c) && c[last+1].Left < box.Right-slack {
		last++
	}
	return first, last
}

func (c columns) isCrossedBy(cell fragment) bool {
	first, last := c.under(cell.Box)
	return last > first
}

// with widens the columns by some cells, and adds one for each cell that stands in none. It leaves out a cell
// that covers several.
func (c columns) with(cells []fragment) columns {
	for _, cell := range cells {
		first, last := c.under(cell.Box)
		switch {
		case first == last:
			c[first] = c[first].Union(cell.Box)
		case last < first && len(c) < maxColumns:
			c = slices.Insert(c, first, cell.Box)
		}
	}
	return c
}

// cut splits each cell that crosses from one column into the next, if there is a gutter between two of its words. Such
// cells were read as one only because the space between them is narrow.
func (c columns) cut(b band) band {
	if !slices.ContainsFunc(b.cells, c.isCrossedBy) {
		return b
	}
	var cells []fragment
	for _, cell := range b.cells {
		start := 0
		for i := 1; i < len(cell.words) && c.isCrossedBy(cell); i++ {
			if c.isGutter(cell.words, i, len(b.cells) > 1) {
				cells = append(cells, cell.part(start, i))
				start = i
			}
		}
		if start > 0 {
			cell = cell.part(start, len(cell.words))
		}
		cells = append(cells, cell)
	}
	b.cells = cells
	return b
}

// isGutter reports whether the space before a word parts two columns. It must be wider than the other spaces,
// unless the line is known to be a row and the word starts exactly where its column does.
func (c columns) isGutter(words []Word, at int, isRow bool) bool {
	before := words[at-1]
	word := words[at]
	_, left := c.under(before.Box)
	right, _ := c.under(word.Box)
	if right <= left || right >= len(c) || word.Attached {
		return false
	}
	width := gap(before.Box, word.Box)
	narrowest := width
	for i := 1; i < len(words); i++ {
		if !words[i].Attached {
			narrowest = min(narrowest, gap(words[i-1].Box, words[i].Box))
		}
	}
	isWiderThanAnySpace := isRow && len(words) <= len(c) && width > 0.62*word.Size
	isWide := width > 0.4*word.Size && width > 1.4*narrowest || isWiderThanAnySpace
	return isWide || isRow && near(word.Left, c[right].Left, 0.1)
}

// place gives each cell its columns. A cell between two goes to the nearer, and cells in one column are joined.
func (c columns) place(b band) band {
	var cells []fragment
	for _, cell := range b.cells {
		cell.first, cell.last = c.under(cell.Box)
		if cell.last < cell.first || cell.last > cell.first && isValue(cell.Text) {
			cell.first = c.nearest(cell.Box)
			cell.last = cell.first
		}
		if len(cells) > 0 {
			before := &cells[len(cells)-1]
			if cell.last <= before.first {
				before.absorb(cell, " ")
				continue
			}
			cell.first = max(cell.first, before.first+1)
			before.last = min(before.last, cell.first-1)
		}
		cells = append(cells, cell)
	}
	b.cells = cells
	return b
}

func (c columns) nearest(box Box) int {
	best := 0
	for i, column := range c {
		if overlap(column, box) > overlap(c[best], box) {
			best = i
		}
	}
	return best
}

// columnsOf returns the columns of some bands. The bands with the most cells are used first, as they are the least
// likely to have a cell that spans columns.
func columnsOf(bands []band) columns {
	fullestFirst := slices.Clone(bands)
	slices.SortStableFunc(fullestFirst, func(a, b band) int { return len(b.cells) - len(a.cells) })
	var c columns
	for _, b := range fullestFirst {
		c = c.with(c.cut(b).cells)
	}
	return c
}

// joinHalves merges two neighbouring columns if no line has text in both. Such half columns arise where a left-aligned
// name stands above right-aligned figures, and from centred dashes and deep indents. Two columns that both have amounts
// stay apart, as "Paid in" and "Paid out" must.
func (c columns) joinHalves(header, body []band) columns {
	for i := len(c) - 2; i >= 0; i-- {
		var named, filled, hasAmounts [2]bool
		together := false
		for n, b := range slices.Concat(header, body) {
			var has [2]bool
			for _, cell := range b.cells {
				first, last := c.under(cell.Box)
				if first != last || first < i || first > i+1 {
					continue
				}
				side := first - i
				has[side] = true
				named[side] = named[side] || n < len(header)
				filled[side] = filled[side] || n >= len(header)
				hasAmounts[side] = hasAmounts[side] || n >= len(header) && isAmount(cell.Text)
			}
			together = together || has[0] && has[1]
		}
		if together || named[0] && named[1] || hasAmounts[0] && hasAmounts[1] {
			continue
		}
		isNearest := i+2 == len(c) || gap(c[i], c[i+1]) < gap(c[i+1], c[i+2])
		if !filled[0] && !named[1] || isNearest && (hasAmounts[0] == hasAmounts[1] || i > 0) {
			c = slices.Replace(c, i, i+2, c[i].Union(c[i+1]))
		}
	}
	return c
}

// numericColumns says of each column whether most of its cells are values, in the bands that have any.
func numericColumns(bands []band, width int) []bool {
	balance := make([]int, width)
	for _, b := range bands {
		if !b.hasValues() {
			continue
		}
		for _, cell := range b.cells {
			if isValue(cell.Text) {
				balance[cell.first]++
			} else {
				balance[cell.first]--
			}
		}
	}
	isNumeric := make([]bool, width)
	for i := 1; i < width; i++ {
		isNumeric[i] = balance[i] > 0
	}
	return isNumeric
}
