package layout

import (
	"slices"
)

// A candidate is a run of bands that line up, and that may be a table.
type candidate struct {
	columns      columns
	header, body []band
	// rows has the bands of the body, grouped into rows.
	rows            [][]band
	drawn           ruling
	isDrawnByColumn bool
}

// newCandidate divides bands into a header and rows. The first knownHeader of them are known to belong to the header.
func newCandidate(bands []band, knownHeader int, drawn ruling) candidate {
	c := candidate{drawn: drawn, columns: columnsOf(bands[knownHeader:])}
	placed := c.placed(bands)
	c.isDrawnByColumn = isDrawnByColumn(placed)
	height := c.headerHeight(placed, knownHeader)
	if height < len(bands) {
		c.columns = columnsOf(bands[height:])
	}
	// A name in the header adds a column where the body has no value, unless it spans several other columns.
	names := ownNames(bands[:height])
	for _, b := range slices.Backward(names) {
		c.columns = c.columns.with(filter(c.columns.cut(b).cells, func(cell fragment) bool {
			first, last := c.columns.under(cell.Box)
			return first != last
		}))
	}
	c.columns = c.columns.joinHalves(names, bands[height:])
	for _, b := range bands[:height] {
		c.header = append(c.header, c.columns.cut(b))
	}
	c.body = c.placed(bands[height:])
	c.rows = c.rowsOf(c.body)
	return c
}

func (c *candidate) placed(bands []band) []band {
	placed := make([]band, len(bands))
	for i, b := range bands {
		placed[i] = c.columns.place(c.columns.cut(b))
	}
	return placed
}

func filledColumns(row []band) int {
	var filled [maxColumns]bool
	for _, b := range row {
		for _, cell := range b.cells {
			filled[cell.first] = true
		}
	}
	return countTrue(filled[:])
}

// column returns the body's fragments in one column, downwards.
func (c *candidate) column(index int) (cells []fragment) {
	for _, b := range c.body {
		for _, cell := range b.cells {
			if cell.first == index {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

// sides returns the tables that stand side by side in a candidate, which is usually just one.
func (c *candidate) sides() []candidate {
	for at := 2; at <= len(c.columns)-2; at++ {
		if !c.startsAnother(at) {
			continue
		}
		edge := (c.columns[at-1].Right + c.columns[at].Left) / 2
		left := c.side(func(cell fragment) bool { return cell.centre() < edge })
		right := c.side(func(cell fragment) bool { return cell.centre() >= edge })
		if len(left.rows) > 0 && len(right.rows) > 0 {
			return append([]candidate{left}, right.sides()...)
		}
	}
	return []candidate{*c}
}

// startsAnother reports whether a column is the first of another table: it has the first column's name again,
// or it has words after figures and a wide gutter.
func (c *candidate) startsAnother(at int) bool {
	names := c.names()
	if names[0] != "" && names[at] == names[0] {
		return true
	}
	isNumeric := numericColumns(c.body, len(c.columns))
	if !isNumeric[at-1] || isNumeric[at] || !isNumeric[len(c.columns)-1] {
		return false
	}
	width := gap(c.columns[at-1], c.columns[at])
	isWidest := true
	for i := 1; i < len(c.columns); i++ {
		isWidest = isWidest && (i == at || width > 1.3*gap(c.columns[i-1], c.columns[i]))
	}
	return isWidest || c.rulesEndAt(at)
}

// rulesEndAt reports whether there are rules on both sides of a gutter, each under several columns, and none across it.
func (c *candidate) rulesEndAt(at int) bool {
	var onLeft, onRight bool
	for _, rule := range c.drawn.horizontalsBetween(c.body[0].Top-c.body[0].size, c.body[len(c.body)-1].Bottom) {
		first, last := c.columns.under(rule)
		if first < at && last >= at {
			return false
		}
		onLeft = onLeft || first == 0 && last == at-1
		onRight = onRight || first == at && last > at
	}
	return onLeft && onRight
}

func (c *candidate) side(isKept func(fragment) bool) candidate {
	var bands []band
	for _, b := range slices.Concat(c.header, c.body) {
		b.cells = filter(b.cells, isKept)
		if len(b.cells) > 0 {
			b.Left = b.cells[0].Left
			b.Right = b.cells[len(b.cells)-1].Right
			bands = append(bands, b)
		}
	}
	if len(bands) == 0 {
		return candidate{}
	}
	return newCandidate(bands, 0, c.drawn)
}

// line returns the finished table.
func (c *candidate) line() Line {
	t := &table{columns: c.columns}
	if len(c.header) > 0 {
		var row []tableCell
		for _, name := range c.names() {
			row = append(row, tableCell{text: name})
		}
		t.rows = append(t.rows, row)
		t.headerHeight = 1
	}
	for _, row := range c.rows {
		t.rows = append(t.rows, cellsOf(row, len(c.columns)))
	}
	box := boundsOf(slices.Concat(c.header, c.body))
	return t.line(box, c.body[0].size)
}
