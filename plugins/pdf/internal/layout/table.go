package layout

import (
	"slices"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/grid"
)

// A table has its cells as HTML does: each takes the next column that no cell above it covers.
type table struct {
	columns columns
	rows    [][]tableCell
	// headerHeight is 0 if no row stands out as a header. The first may still be one.
	headerHeight int
}

// A tableCell has a line end between its lines. A span of 0 counts as 1.
type tableCell struct {
	text                string
	columnSpan, rowSpan int
}

func (t *table) line(box Box, size float32) Line {
	return Line{Box: box, Style: Style{Size: size}, Baseline: box.Bottom, table: t}
}

func hasValues(row []tableCell) bool {
	return len(row) > 1 && slices.ContainsFunc(row[1:], func(c tableCell) bool { return isValue(c.text) })
}

// findHeader takes the rows at the top that are bold, that have names over values, or that spans tie to those.
func (t *table) findHeader(isBold []bool) {
	const maxRows = 4
	firstValues := slices.IndexFunc(t.rows, hasValues)
	standsOut := isBold[0] && slices.Contains(isBold, false)
	isOverValues := firstValues == 1 || firstValues > 1 && len(t.columns) > 2
	if firstValues == 0 || len(t.rows) < 2 || !standsOut && !isOverValues {
		return
	}
	t.headerHeight = 1
	for t.headerHeight < min(maxRows, len(t.rows)-1) && !hasValues(t.rows[t.headerHeight]) {
		above := t.rows[t.headerHeight-1]
		hasSpans := slices.ContainsFunc(above, func(c tableCell) bool {
			return c.text != "" && max(c.columnSpan, c.rowSpan) > 1
		})
		if !hasSpans || len(t.rows[t.headerHeight]) < 2 {
			return
		}
		t.headerHeight++
	}
}

// length returns the size that the table's text would have with each cell on a line.
func (t *table) length() (bytes int) {
	for _, row := range t.rows {
		for _, c := range row {
			bytes += len(c.text) + 1
		}
	}
	return bytes
}

func (t *table) write(w *compose.Writer, words *spelling) {
	var out grid.Table
	for i, row := range t.rows {
		out.AddRow(i < t.headerHeight)
		for _, c := range row {
			out.AddCell(words.unwrap(c.text), c.columnSpan, c.rowSpan)
		}
	}
	out.Write(w)
}
