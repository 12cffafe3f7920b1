package grid

import (
	"slices"
	"strings"
)

// headsGroups reports whether the upper row names groups of the columns in the lower row, as "2024" does above "Q1,
// Q2". It is for a file without merged cells, such as CSV. There a group's name is either repeated above each of its
// columns, or stands only above the first.
func headsGroups(upper, lower Row, below []Row) bool {
	groups := 0
	for _, cell := range widened(upper, lower).Cells {
		if strings.HasSuffix(cell.Text, ":") {
			return false // This is a label with its value, such as "Account:".
		}
		if len(lower.between(cell.First, cell.Last).Cells) > 1 {
			groups++
		}
	}
	if groups == 0 || len(upper.Cells) < 2 {
		return false
	}
	first := upper.Cells[0].First
	leavesCornerEmpty := lower.at(first) == "" && below[0].at(first) != ""
	if groups == 1 {
		return leavesCornerEmpty && namesFigures(lower, below)
	}
	return namesFigures(lower, below) || repeatsNames(lower)
}

// headsGroupsOfGroups finds the top row of three, as years above products above quarters, in a file without spans.
func headsGroupsOfGroups(rows []Row) bool {
	if len(rows) < 4 || len(rows[0].Cells) < 2 || !headsGroups(rows[1], rows[2], rows[3:]) {
		return false
	}
	groups := widened(rows[1], rows[2])
	return repeatsNames(groups) && spansColumns(widened(rows[0], groups), groups)
}

// widened returns the upper row as if its cells were merged, so that the name of each group spans all of its columns in
// the lower row.
func widened(upper, lower Row) Row {
	var wide []Cell
	for i, cell := range upper.Cells {
		end := lastColumn([]Row{lower})
		if i+1 < len(upper.Cells) {
			end = upper.Cells[i+1].First - 1
		}
		// A cell with a span of its own says how far it goes.
		if cell.First == cell.Last {
			for cell.Last < end && lower.at(cell.Last) != "" && lower.at(cell.Last+1) != "" {
				cell.Last++
			}
			if len(wide) > 0 && i+1 == len(upper.Cells) {
				cell.Last = endOfLastGroup(wide[len(wide)-1], cell, lower)
			}
		}
		last := len(wide) - 1
		if last >= 0 && wide[last].Text == cell.Text && wide[last].Last+1 == cell.First {
			wide[last].Last = cell.Last
		} else {
			wide = append(wide, cell)
		}
	}
	return Row{Cells: wide}
}

// endOfLastGroup keeps the last group from taking in a column such as "Total". If it starts with all the names of
// the group before it, it ends with them too.
func endOfLastGroup(previous, last Cell, lower Row) int {
	width := previous.Last - previous.First + 1
	if width < 2 {
		return last.Last
	}
	for i := range width {
		if lower.at(previous.First+i) != lower.at(last.First+i) {
			return last.Last
		}
	}
	return min(last.Last, last.First+width-1)
}

// repeatsNames reports whether a row ends with the same names twice, as in "Picked, Sold, Picked, Sold".
func repeatsNames(row Row) bool {
	sameText := func(a, b Cell) bool { return a.Text == b.Text }
	end := len(row.Cells)
	for width := 2; width <= min(end/2, lookAhead); width++ {
		group := row.Cells[end-width:]
		if group[0].Text != group[1].Text && slices.EqualFunc(group, row.Cells[end-2*width:end-width], sameText) {
			return true
		}
	}
	return false
}
