// Package grid is the one model of a table, for all loaders. It finds a table's header, which may have several
// rows, and tells apart tables that stand side by side.
//
// A [Table] is part of a document, and is written as Markdown. A [Sheet] can be of any length, and is written
// with its column's name beside each value.
//
// The rules that guess at headers are in header.go. In them a figure is a cell with digits and no letters, and an
// amount is a figure that is neither a year nor a date.
package grid

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

// lookAhead is how many rows are enough to show the shape of a table.
const lookAhead = 12

// topOf returns the first lookAhead rows, or all of them if there are fewer.
func topOf(rows []Row) []Row { return rows[:min(len(rows), lookAhead)] }

// Cell is a value that is not empty. A cell that spans rows is in each of them.
type Cell struct {
	// First and Last are the columns that it covers, from 0.
	First, Last int
	Text        string
	// isStressed is true of a cell that the file sets apart as a name, by bold type or as a <th>.
	isStressed bool
}

// Row is a row's cells, from left to right. In a sheet, its Mark has its number.
type Row struct {
	sdk.Mark
	Cells []Cell
}

// Add appends a cell that covers the columns from first to last, unless it is empty.
func (r *Row) Add(first, last int, text string) {
	text = compose.Squeeze(text)
	if text != "" {
		r.Cells = append(r.Cells, Cell{First: first, Last: last, Text: text})
	}
}

// Stress says that the cell which was just added at a column is set apart, as names are by bold type.
func (r *Row) Stress(column int) {
	last := len(r.Cells) - 1
	if last >= 0 && r.Cells[last].First == column {
		r.Cells[last].isStressed = true
	}
}

// search returns the index of the first cell that ends at a column or after it.
func (r Row) search(column int) int {
	index, _ := slices.BinarySearchFunc(r.Cells, column, func(c Cell, column int) int { return c.Last - column })
	return index
}

// at returns the text of the cell that covers a column, or "".
func (r Row) at(column int) string {
	index := r.search(column)
	if index == len(r.Cells) || r.Cells[index].First > column {
		return ""
	}
	return r.Cells[index].Text
}

// between returns the row with only those cells that touch the columns from first to last.
func (r Row) between(first, last int) Row {
	if first == 0 && last == math.MaxInt {
		return r
	}
	start := r.search(first)
	end := start
	for end < len(r.Cells) && r.Cells[end].First <= last {
		end++
	}
	return Row{Mark: r.Mark, Cells: r.Cells[start:end]}
}

// lastColumn returns the rightmost column that any of the rows reaches.
func lastColumn(rows []Row) int {
	last := 0
	for _, row := range rows {
		if len(row.Cells) > 0 {
			last = max(last, row.Cells[len(row.Cells)-1].Last)
		}
	}
	return last
}

// mostCells returns the number of cells in the fullest of the rows.
func mostCells(rows []Row) int {
	most := 0
	for _, row := range rows {
		most = max(most, len(row.Cells))
	}
	return most
}

func isYear(text string) bool {
	year, err := strconv.Atoi(text)
	return err == nil && year >= 1900 && year <= 2100
}

// isDate is true of figures such as 2024-03-01, 1/3/24 and 2023/24.
func isDate(text string) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '-' || r == '/' || r == '.' })
	switch len(parts) {
	case 2:
		return isYear(parts[0]) && !strings.Contains(text, ".")
	case 3:
		return len(parts[1]) <= 2
	}
	return false
}

// isAmount is true of a figure that could not name a row or a column.
func isAmount(text string) bool {
	return chars.IsFigure(text) && !isYear(text) && !isDate(text)
}
