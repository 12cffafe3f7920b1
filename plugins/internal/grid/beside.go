package grid

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/chars"
)

// separatesTables reports whether an empty column stands between two tables. It may also be a gap that makes one
// table easier to read, and then the amounts to its right mean nothing without the labels to its left.
func separatesTables(rows []Row, column int) bool {
	var left, right []Row
	for _, row := range rows {
		if row.at(column) != "" {
			return false
		}
		left = appendUnlessTitle(left, row.between(0, column))
		right = appendUnlessTitle(right, row.between(column, math.MaxInt))
	}

	// A table to the right must have a header, and a row below it.
	if len(left) == 0 || len(right) < 2 || !holdsNames(right[0], right[1:]) {
		return false
	}
	if slices.ContainsFunc(right[0].Cells, isFiller) {
		return false
	}

	// Names beside a record are either the header of a table that starts lower, or the rest of that record.
	if left[0].Row == right[0].Row && headerHeight(left) == 0 {
		isAboveAmounts := func(cell Cell) bool {
			return !chars.IsFigure(cell.Text) && isAmount(lastValue(right[1:], cell.First))
		}
		if every(right[0].Cells, isAboveAmounts) || isEmphasised(right) {
			return true
		}
		haveSameRows := slices.EqualFunc(left, right, func(a, b Row) bool { return a.Row == b.Row })
		if haveSameRows && !startsForm(left) {
			return false
		}
	}
	if len(left) < 2 {
		return false
	}

	// Two headers that start with the same name belong to two tables.
	if right[0].Cells[0].Text == left[0].Cells[0].Text {
		return true
	}
	// Otherwise most rows to the right must start with a label of their own, rather than with an amount.
	amounts := 0
	for _, row := range right[1:] {
		if isAmount(row.Cells[0].Text) {
			amounts++
		}
	}
	return 2*amounts < len(right)-1
}

// isFiller is true of a cell such as ":" or "N/A", which a header does not have. "#" and "%" are names.
func isFiller(cell Cell) bool {
	isPartOfName := func(r rune) bool { return !unicode.IsPunct(r) || r == '#' || r == '%' }
	return !strings.ContainsFunc(cell.Text, isPartOfName) || standsForFigure(cell.Text, "")
}

func every(cells []Cell, holds func(Cell) bool) bool {
	return !slices.ContainsFunc(cells, func(cell Cell) bool { return !holds(cell) })
}

// appendUnlessTitle leaves out titles and notes, which have only one cell.
func appendUnlessTitle(rows []Row, row Row) []Row {
	if len(row.Cells) < 2 {
		return rows
	}
	return append(rows, row)
}

// sideBySide divides rows into the tables that they hold, from left to right.
func sideBySide(rows []Row) [][]Row {
	isUsed := usedColumns(rows)
	var tables [][]Row
	first := 0
	for column := 1; column+1 < len(isUsed); column++ {
		isGap := !isUsed[column] && isUsed[column+1]
		if isGap && separatesTables(columnsOf(topOf(rows), first, math.MaxInt), column) {
			tables = append(tables, columnsOf(rows, first, column))
			first = column
		}
	}
	return append(tables, columnsOf(rows, first, math.MaxInt))
}

func usedColumns(rows []Row) []bool {
	isUsed := make([]bool, lastColumn(rows)+1)
	for _, row := range rows {
		for _, cell := range row.Cells {
			for column := cell.First; column <= cell.Last; column++ {
				isUsed[column] = true
			}
		}
	}
	return isUsed
}

// columnsOf returns what the rows have in the columns from first to last, without the rows that have nothing.
func columnsOf(rows []Row, first, last int) []Row {
	var part []Row
	for _, row := range rows {
		row = row.between(first, last)
		if len(row.Cells) > 0 {
			part = append(part, row)
		}
	}
	return part
}
