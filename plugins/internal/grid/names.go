package grid

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/chars"
)

// isLabel is true of a cell that names the value to its right.
func isLabel(cell Cell) bool {
	return cell.isStressed || strings.HasSuffix(cell.Text, ":")
}

func isValue(cell Cell) bool { return !isLabel(cell) }

// startsForm reports whether the rows start a form, such as "Name:, Alice" above "Town:, Leeds". Its first row
// names no columns.
func startsForm(rows []Row) bool {
	if len(rows) < 2 || len(rows[0].Cells)%2 != 0 || !isLabel(rows[1].Cells[0]) {
		return false
	}
	for i, cell := range rows[0].Cells {
		if isLabel(cell) != (i%2 == 0) {
			return false
		}
	}
	return true
}

// continuesForm reports whether a row goes on with a form.
func continuesForm(row Row) bool {
	return isLabel(row.Cells[0]) && (len(row.Cells) == 1 || slices.ContainsFunc(row.Cells, isValue))
}

// isEmphasised reports whether all of the first row is stressed, and not all of the second.
func isEmphasised(rows []Row) bool {
	isStressed := func(cell Cell) bool { return cell.isStressed }
	if len(rows) < 2 || len(rows[0].Cells) < 2 {
		return false
	}
	return every(rows[0].Cells, isStressed) && !every(rows[1].Cells, isStressed)
}

// namesByFigures finds a header of figures, such as "Size, 10, 20, 30" or "Room, 09:00, 10:00". They rise in even
// steps, or are written in another way than all that is below them.
func namesByFigures(row Row, below []Row) bool {
	first := slices.IndexFunc(row.Cells, func(cell Cell) bool { return chars.IsFigure(cell.Text) })
	if first < 0 || len(below) == 0 {
		return false
	}
	// The figures may be followed by words, such as "Total".
	end := first
	for end < len(row.Cells) && chars.IsFigure(row.Cells[end].Text) {
		end++
	}
	figures := row.Cells[first:end]
	if len(figures) < 2 {
		return false
	}
	if risesEvenly(figures) {
		return !risesEvenly(below[0].between(figures[0].First, figures[len(figures)-1].Last).Cells)
	}
	return differsFromBelow(figures, below)
}

// risesEvenly is true of three or more whole numbers with the same step from each to the next.
func risesEvenly(cells []Cell) bool {
	var previous, step int
	for i, cell := range cells {
		number, err := strconv.Atoi(cell.Text)
		if i == 1 {
			step = number - previous
		}
		if err != nil || i > 0 && number-previous != step {
			return false
		}
		previous = number
	}
	return len(cells) > 2 && step > 0
}

// differsFromBelow reports whether there are values below the figures, and none is of its figure's kind.
func differsFromBelow(figures []Cell, below []Row) bool {
	values := 0
	for _, figure := range figures {
		for _, row := range below {
			text := row.at(figure.First)
			if text == "" {
				continue
			}
			if chars.IsFigure(text) && signsOf(text) == signsOf(figure.Text) {
				return false
			}
			values++
		}
	}
	return values > 1
}

// signsOf returns the signs within a figure, such as the ":" of 09:00 or the "%" of 5%. They tell times, dates, ranges
// and percentages from plain numbers, which have none.
func signsOf(figure string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("%:/-–+<>≤≥", r) {
			return r
		}
		return -1
	}, strings.TrimLeft(figure, "-–+"))
}

// standsForFigure is true of a word that fills in for a missing figure, such as "N/A", or "absent" in a column
// whose name has a capital.
func standsForFigure(text, columnName string) bool {
	switch strings.ToLower(strings.Trim(text, "#.")) {
	case "n/a", "na", "n.a", "nan", "null", "none", "nil", "tbd", "tbc", "-", "–", "—", "?":
		return true
	}
	return unicode.IsLower(chars.First(text)) && unicode.IsUpper(chars.First(columnName))
}
