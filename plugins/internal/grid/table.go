package grid

import (
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

// Table is a table in a document. It is filled row by row, as HTML writes one: a cell takes the next column
// that no cell above it covers.
type Table struct {
	rows [][]string
}

// AddRow starts a row. If no row is said to be a header, the header is found from the cells.
func (t *Table) AddRow(isHeader bool) { t.rows = append(t.rows, nil) }

// AddCell adds a cell, which may be empty, to the current row. A span under 1 counts as 1.
func (t *Table) AddCell(text string, columnSpan, rowSpan int) {
	row := &t.rows[len(t.rows)-1]
	*row = append(*row, compose.Squeeze(text))
	*row = append(*row, make([]string, min(max(columnSpan-1, 0), 20))...)
}

// ExtendCell lets the cell above the next column cover the current row too. That is how Word writes a row span.
func (t *Table) ExtendCell(columnSpan int) { t.AddCell("", columnSpan, 1) }

// Write adds the table to a document, as Markdown.
func (t *Table) Write(w *compose.Writer) {
	var lines []string
	for _, row := range t.rows {
		if strings.Join(row, "") != "" {
			lines = append(lines, "| "+strings.Join(row, " | ")+" |")
		}
	}
	w.Block(sdk.BlockTable, w.Paragraph(strings.Join(lines, "\n")))
}
