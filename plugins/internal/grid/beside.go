package grid

import "math"

// partsTables reports whether an empty column stands between two tables. It may also be a gap that makes one
// table easier to read, and then the amounts to its right mean nothing without the labels to its left.
func partsTables(rows []Row, column int) bool {
	var left, right []Row
	for _, row := range rows {
		if row.at(column) != "" {
			return false
		}
		left = appendWide(left, row.between(0, column))
		right = appendWide(right, row.between(column, math.MaxInt))
	}
	if len(left) < 2 || len(right) < 2 || !holdsNames(right[0], right[1:]) {
		return false
	}
	if right[0].Cells[0].Text == left[0].Cells[0].Text {
		return true
	}
	amounts := 0
	for _, row := range right[1:] {
		if isAmount(row.Cells[0].Text) {
			amounts++
		}
	}
	return 2*amounts < len(right)-1
}

// appendWide leaves out titles and notes, which have only one cell.
func appendWide(rows []Row, row Row) []Row {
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
		if isGap && partsTables(columnsOf(rows[:min(len(rows), lookAhead)], first, math.MaxInt), column) {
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
