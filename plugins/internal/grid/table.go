package grid

import (
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

const (
	// maxColumnSpan bounds the columns that one cell adds to its table. Pages write colspan="999" for "all".
	maxColumnSpan = 64
	// A text of over maxRepeatedBytes is written once, however many rows or columns it belongs to.
	maxRepeatedBytes = 120
)

// Table is a table in a document. It is filled row by row, as HTML writes one: a cell takes the next column
// that no cell above it covers. Its zero value is empty.
type Table struct {
	rows []Row
	// declaredHeader is the number of rows at the top that the file calls a header.
	declaredHeader int
	// column is the next one in the current row.
	column int
	// above has the cells of the row before that the current row has not passed. current has those of this row.
	above, current []spanningCell
}

// A spanningCell may be empty, and covers rowsLeft more rows.
type spanningCell struct {
	Cell
	rowsLeft int
}

// AddRow starts a row, with any cells that have no spans. If no row is said to be a header, the header is found from
// the cells.
func (t *Table) AddRow(isHeader bool, cells ...string) {
	t.endRow()
	if isHeader && t.declaredHeader == len(t.rows) {
		t.declaredHeader++
	}
	t.rows = append(t.rows, Row{Mark: sdk.Mark{Row: len(t.rows) + 1}})
	for _, text := range cells {
		t.AddCell(text, 1, 1)
	}
}

// AddCell adds a cell, which may be empty, to the current row. A span under 1 counts as 1.
func (t *Table) AddCell(text string, columnSpan, rowSpan int) {
	t.skipCovered()
	last := t.column + min(max(columnSpan, 1), maxColumnSpan) - 1
	t.place(spanningCell{Cell: Cell{First: t.column, Last: last, Text: text}, rowsLeft: rowSpan - 1})
}

// StressCell says that the cell which was just added is a name, for its row or for its column.
func (t *Table) StressCell() {
	if len(t.current) > 0 {
		t.rows[len(t.rows)-1].Stress(t.current[len(t.current)-1].First)
	}
}

// ExtendCell lets the cell above the next column cover the current row too. That is how Word writes a row span.
func (t *Table) ExtendCell(columnSpan int) {
	t.skipCovered()
	text := ""
	if len(t.above) > 0 && t.above[0].First == t.column {
		text = repeated(t.above[0].Text)
	}
	t.AddCell(text, columnSpan, 1)
}

// skipCovered moves on to a column that no cell from above covers.
func (t *Table) skipCovered() {
	for len(t.above) > 0 && t.above[0].First <= t.column {
		if t.above[0].First == t.column && t.above[0].rowsLeft <= 0 {
			return
		}
		t.passCellAbove()
	}
}

// passCellAbove repeats the next cell of the row before, if it reaches into this one.
func (t *Table) passCellAbove() {
	cell := t.above[0]
	t.above = t.above[1:]
	if cell.rowsLeft > 0 && cell.First >= t.column {
		cell.rowsLeft--
		cell.Text = repeated(cell.Text)
		t.place(cell)
	}
}

func (t *Table) place(cell spanningCell) {
	if len(t.rows) == 0 {
		t.AddRow(false)
	}
	t.rows[len(t.rows)-1].Add(cell.First, cell.Last, cell.Text)
	t.current = append(t.current, cell)
	t.column = cell.Last + 1
}

func (t *Table) endRow() {
	for len(t.above) > 0 {
		t.passCellAbove()
	}
	t.above = t.current
	t.current = nil
	t.column = 0
}

// repeated returns what stands for a text in the further rows or columns that it covers.
func repeated(text string) string {
	if len(text) <= maxRepeatedBytes {
		return text
	}
	return chars.Prefix(text, maxRepeatedBytes) + "…"
}

// Write adds the table to a document, as Markdown with one row of names. Tables that stand side by side
// are written one after the other.
func (t *Table) Write(w *compose.Writer) {
	t.endRow()
	for _, rows := range sideBySide(t.rows) {
		for len(rows) > 1 && t.isCaption(rows) {
			w.Paragraph(rows[0].Cells[0].Text)
			rows = rows[1:]
		}
		if len(rows) > 0 {
			height := t.headerHeight(rows)
			writeMarkdown(w, rows[:height], rows[height:])
		}
	}
}

// isCaption reports whether the first of the rows is a single cell above a header.
func (t *Table) isCaption(rows []Row) bool {
	top := topOf(rows)
	if len(top[0].Cells) > 1 || !isTitle(top) {
		return false
	}
	if t.declaredHeader > 0 {
		// A name above some of the columns is a part of the header, and no caption.
		return top[0].Cells[0].First == 0 && top[0].Row <= t.declaredHeader
	}
	next := slices.IndexFunc(top, func(row Row) bool { return len(row.Cells) > 1 })
	return headerHeight(top[next:]) > 0 || startsForm(top[next:])
}

func (t *Table) headerHeight(rows []Row) int {
	top := topOf(rows)
	height := 0
	for height < len(rows) && rows[height].Row <= t.declaredHeader {
		height++
	}
	// A table that is all header has only been styled so.
	if height == 0 || height == len(rows) {
		return min(headerHeight(top), len(rows)-1)
	}
	// The title of the body's first section is often styled like the header above it.
	if height > 1 && isSectionTitle(rows[height-1]) && len(rows[height-2].Cells) > 1 {
		return height - 1
	}
	// Files often call only the first row of a header so.
	if height < len(top) && spansColumns(top[height-1], top[height]) {
		return extendHeader(top, height)
	}
	return height
}

// isSectionTitle is true of one cell that spans columns from the first. A unit, such as "(in millions)", is none.
func isSectionTitle(row Row) bool {
	if len(row.Cells) != 1 {
		return false
	}
	cell := row.Cells[0]
	return cell.First == 0 && cell.Last > 0 && !strings.ContainsAny(cell.Text[:1], "([")
}
