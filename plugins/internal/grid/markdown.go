package grid

import (
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

// writeMarkdown writes a row to a line. A table without a header gets no rule, so that its first row does not
// pass for the names of its columns.
func writeMarkdown(w *compose.Writer, header, body []Row) {
	names := columnNames(header)
	columns := startingColumns(header, body)
	var text strings.Builder
	headerLength := 0
	if len(header) > 0 {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = nameOf(names, column)
		}
		writeRow(&text, cells)
		text.WriteString("|" + strings.Repeat("---|", len(columns)))
		headerLength = text.Len()
		text.WriteByte('\n')
	}
	for _, row := range body {
		if w.Len()+text.Len() > compose.MaxText {
			break // The writer refuses the file once it has this much.
		}
		writeRow(&text, cellsOf(row, columns, names))
	}
	block := sdk.Block{Kind: sdk.BlockTable, Range: w.Paragraph(text.String())}
	if headerLength > 0 && block.Start+headerLength < block.End {
		block.HeaderEnd = block.Start + headerLength
	}
	w.AddBlock(block)
}

// startingColumns returns the columns in which some cell starts. The others are left out, because a table that was made
// for print has many columns that only add space.
func startingColumns(header, body []Row) []int {
	var columns []int
	// The lowest row of a header may name a column that is empty. Higher ones often start in the padding.
	for _, row := range slices.Concat(header[max(len(header)-1, 0):], body) {
		for _, cell := range row.Cells {
			columns = append(columns, cell.First)
		}
	}
	slices.Sort(columns)
	columns = slices.Compact(columns)
	for _, row := range header {
		for _, cell := range row.Cells {
			next, _ := slices.BinarySearch(columns, cell.First)
			if next == len(columns) || columns[next] > cell.Last {
				columns = slices.Insert(columns, next, cell.First)
			}
		}
	}
	return columns
}

// cellsOf returns a row's text for each column. A value that spans columns stands under each of their names.
// A label that opens its row, such as "Total", is written once.
func cellsOf(row Row, columns []int, names []string) []string {
	cells := make([]string, len(columns))
	for n, cell := range row.Cells {
		i, _ := slices.BinarySearch(columns, cell.First)
		cells[i] = cell.Text
		if n == 0 {
			continue
		}
		for i++; i < len(columns) && columns[i] <= cell.Last; i++ {
			if nameOf(names, columns[i]) != nameOf(names, columns[i-1]) {
				cells[i] = repeated(cell.Text)
			}
		}
	}
	return cells
}

func nameOf(names []string, column int) string {
	if column >= len(names) {
		return ""
	}
	return names[column]
}

func writeRow(text *strings.Builder, cells []string) {
	for _, cell := range cells {
		text.WriteString("| ")
		if cell != "" {
			text.WriteString(strings.ReplaceAll(cell, "|", `\|`))
			text.WriteByte(' ')
		}
	}
	text.WriteString("|\n")
}
