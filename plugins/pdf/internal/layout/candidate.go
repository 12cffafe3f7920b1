package layout

import (
	"slices"
)

// A draft is bands that line up, and that may be a table.
type draft struct {
	columns      columns
	header, body []band
	// rows are the body's bands, grouped.
	rows            [][]band
	drawn           ruling
	isDrawnByColumn bool
}

// newDraft takes the bands of a table. The first few of them are known to be a part of its header.
func newDraft(bands []band, knownHeader int, drawn ruling) draft {
	d := draft{drawn: drawn, columns: columnsOf(bands[knownHeader:])}
	placed := d.placed(bands)
	d.isDrawnByColumn = isDrawnByColumn(placed)
	height := d.headerHeight(placed, knownHeader)
	if height < len(bands) {
		d.columns = columnsOf(bands[height:])
	}
	// A name may stand where no value does, but one above several others is no column.
	names := ownNames(bands[:height])
	for _, b := range slices.Backward(names) {
		cells := slices.Clone(d.columns.cut(b).cells)
		d.columns = d.columns.with(slices.DeleteFunc(cells, func(cell fragment) bool {
			first, last := d.columns.under(cell.Box)
			return first == last
		}))
	}
	d.columns = d.columns.joinHalves(names, bands[height:])
	for _, b := range bands[:height] {
		d.header = append(d.header, d.columns.cut(b))
	}
	d.body = d.placed(bands[height:])
	d.rows = d.rowsOf(d.body)
	return d
}

func (d *draft) placed(bands []band) []band {
	placed := make([]band, len(bands))
	for i, b := range bands {
		placed[i] = d.columns.place(d.columns.cut(b))
	}
	return placed
}

func filledColumns(row []band) int {
	var filled [mostColumns]bool
	for _, b := range row {
		for _, cell := range b.cells {
			filled[cell.first] = true
		}
	}
	return count(filled[:], func(is bool) bool { return is })
}

// column returns the body's fragments in one column, downwards.
func (d *draft) column(index int) (cells []fragment) {
	for _, b := range d.body {
		for _, cell := range b.cells {
			if cell.first == index {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

// sides returns the tables that stand side by side in a draft, which is usually just one.
func (d *draft) sides() []draft {
	for at := 2; at <= len(d.columns)-2; at++ {
		if !d.startsAnother(at) {
			continue
		}
		edge := (d.columns[at-1].Right + d.columns[at].Left) / 2
		left := d.side(func(cell fragment) bool { return cell.centre() < edge })
		right := d.side(func(cell fragment) bool { return cell.centre() >= edge })
		if len(left.rows) > 0 && len(right.rows) > 0 {
			return append([]draft{left}, right.sides()...)
		}
	}
	return []draft{*d}
}

// startsAnother reports whether a column is the first of another table: it has the first column's name again,
// or it has words after figures and a wide gutter.
func (d *draft) startsAnother(at int) bool {
	names := d.names()
	if names[0] != "" && names[at] == names[0] {
		return true
	}
	isNumeric := numericColumns(d.body, len(d.columns))
	if !isNumeric[at-1] || isNumeric[at] || !isNumeric[len(d.columns)-1] {
		return false
	}
	width := gap(d.columns[at-1], d.columns[at])
	isWidest := true
	for i := 1; i < len(d.columns); i++ {
		isWidest = isWidest && (i == at || width > 1.3*gap(d.columns[i-1], d.columns[i]))
	}
	return isWidest || d.rulesEndAt(at)
}

// rulesEndAt reports whether there are rules on both sides of a gutter, each under several columns, and none across it.
func (d *draft) rulesEndAt(at int) bool {
	var onLeft, onRight bool
	for _, rule := range d.drawn.horizontalsBetween(d.body[0].Top-d.body[0].size, d.body[len(d.body)-1].Bottom) {
		first, last := d.columns.under(rule)
		if first < at && last >= at {
			return false
		}
		onLeft = onLeft || first == 0 && last == at-1
		onRight = onRight || first == at && last > at
	}
	return onLeft && onRight
}

func (d *draft) side(isKept func(fragment) bool) draft {
	var bands []band
	for _, b := range slices.Concat(d.header, d.body) {
		b.cells = slices.DeleteFunc(slices.Clone(b.cells), func(cell fragment) bool { return !isKept(cell) })
		if len(b.cells) > 0 {
			b.Left = b.cells[0].Left
			b.Right = b.cells[len(b.cells)-1].Right
			bands = append(bands, b)
		}
	}
	if len(bands) == 0 {
		return draft{}
	}
	return newDraft(bands, 0, d.drawn)
}

// line returns the finished table.
func (d *draft) line() Line {
	t := &table{columns: d.columns}
	if len(d.header) > 0 {
		var row []tableCell
		for _, name := range d.names() {
			row = append(row, tableCell{text: name})
		}
		t.rows = append(t.rows, row)
		t.headerHeight = 1
	}
	for _, row := range d.rows {
		t.rows = append(t.rows, cellsOf(row, len(d.columns)))
	}
	bands := slices.Concat(d.header, d.body)
	box := bands[0].Box
	for _, b := range bands {
		box = box.Union(b.Box)
	}
	return t.line(box, d.body[0].size)
}
