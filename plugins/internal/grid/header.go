package grid

import (
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
)

// maxHeaderRows bounds a header that the file does not declare.
const maxHeaderRows = 4

// headerHeight returns how many of the first rows name the columns. That is none if the first holds values.
func headerHeight(rows []Row) int {
	if mostCells(rows) < 2 || startsForm(rows) {
		return 0
	}
	if !holdsNames(rows[0], rows[1:]) && !isEmphasised(rows) && !namesByFigures(rows[0], rows[1:]) {
		return 0
	}
	return extendHeader(rows, 1)
}

// extendHeader returns the height of a header that is known to have at least the given height.
func extendHeader(rows []Row, height int) int {
	for height < min(maxHeaderRows, len(rows)) && continuesHeader(rows[height-1:]) {
		// A header seldom has a third row. In a table of words, a third row with its own label in the first column is
		// more likely the first record.
		row := rows[height]
		first := rows[len(rows)-1].Cells[0].First
		hasLabel := row.at(first) != "" && row.at(first) != rows[height-1].at(first)
		if height > 1 && hasLabel && !namesFigures(row, rows[height+1:]) {
			break
		}
		height++
	}
	return height
}

// isTitle reports whether the first of the rows stands above the table that follows it, and is no part of it.
func isTitle(rows []Row) bool {
	if continuesHeader(rows) {
		return false
	}
	cells := len(rows[0].Cells)
	width := mostCells(rows[1:])
	if cells >= width {
		return false
	}
	// A header often leaves the corner above its rows' labels empty.
	lacksOnlyCorner := cells == width-1 && rows[0].Cells[0].First > rows[1].Cells[0].First

	// If the second row looks like a header, the first is either a title or the real header above a record of words.
	if len(rows) > 2 && holdsNames(rows[1], rows[2:]) {
		standsApart := rows[1].Row > rows[0].Row+1
		spansRecord := cells > 1 && spansColumns(rows[0], rows[1]) && !strings.HasSuffix(rows[0].Cells[0].Text, ":")
		if spansRecord && !standsApart && 2*cells > width && isRecordUnderSpans(rows[0], rows[1], rows[2:]) {
			return false
		}
		if standsApart || !lacksOnlyCorner && len(rows[1].Cells) == width && namesFigures(rows[1], rows[2:]) {
			return true
		}
	}

	// A title has one cell, or fewer than half as many as the table.
	return !lacksOnlyCorner && (cells == 1 || 2*cells < width)
}

// holdsNames reports whether over four fifths of a row are words. Years and dates count as words, as in
// "Town, 2020, 2021", unless the rows below show that their column is one of dates.
func holdsNames(row Row, below []Row) bool {
	values := 0
	for _, cell := range row.Cells {
		if !chars.IsFigure(cell.Text) {
			continue
		}
		isAboveAmounts := isAmount(lastValue(below, cell.First))
		isLaterYear := isYear(cell.Text) && cell.First > 0
		if isAmount(cell.Text) || !isLaterYear && !isAboveAmounts {
			values++
		}
	}
	return values*5 < len(row.Cells)
}

// lastValue returns the lowest text in a column. The lowest row may be a note, which leaves most columns empty.
func lastValue(rows []Row, column int) string {
	for _, row := range slices.Backward(rows) {
		text := row.at(column)
		if text != "" {
			return text
		}
	}
	return ""
}

// continuesHeader reports whether the second of the rows goes on with a header that the first is part of.
//
// It takes more than words above figures to show that. In "host,port", "alpha,default", "beta,8080" the second
// row is a record, and taking it for a header would put its words beside every value below.
func continuesHeader(rows []Row) bool {
	if len(rows) < 3 {
		return false
	}
	upper := rows[0]
	lower := rows[1]
	below := rows[2:]
	if !holdsNames(upper, below) || !holdsNames(lower, below) {
		return false
	}
	// A single cell above the table's first column is its title, however far it spans.
	if len(upper.Cells) == 1 && upper.Cells[0].First <= below[len(below)-1].Cells[0].First {
		return false
	}
	if spansColumns(upper, lower) {
		isFact := len(upper.Cells) == 2 && strings.HasSuffix(upper.Cells[0].Text, ":") && isValue(upper.Cells[1])
		return !isFact && !isRecordUnderSpans(upper, lower, below)
	}
	return headsGroups(upper, lower, below) || headsGroupsOfGroups(rows) || givesUnits(lower, below)
}

// isRecordUnderSpans reports whether the lower row is the first record, rather than a second row of names. The question
// arises below a header such as "Name, Contact", in which "Contact" spans two columns. The row is a record if it has
// its own label in the first column, and none of its cells under a span stands above amounts.
func isRecordUnderSpans(upper, lower Row, below []Row) bool {
	corner := upper.Cells[0]
	label := lower.at(corner.First)
	hasLabel := corner.First == corner.Last && label != "" && label != corner.Text
	if !hasLabel || repeatsNames(lower) || isEmphasised([]Row{lower, below[0]}) {
		return false
	}
	return !slices.ContainsFunc(upper.Cells, func(cell Cell) bool {
		spanned := lower.between(cell.First, cell.Last)
		isAboveAmounts := func(c Cell) bool { return isAmount(lastValue(below, c.First)) }
		return len(spanned.Cells) > 1 && slices.ContainsFunc(spanned.Cells, isAboveAmounts)
	})
}

// spansColumns reports whether a cell stands above several cells of the next row.
func spansColumns(upper, lower Row) bool {
	return slices.ContainsFunc(upper.Cells, func(cell Cell) bool {
		return len(lower.between(cell.First, cell.Last).Cells) > 1
	})
}

// namesFigures reports whether a row has a name above a column of amounts.
func namesFigures(row Row, below []Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell Cell) bool { return isAmount(below[0].at(cell.First)) })
}

// givesUnits is true of a row such as "(kg), [m/s]" above columns of amounts.
func givesUnits(row Row, below []Row) bool {
	for _, cell := range row.Cells {
		if !strings.ContainsAny(cell.Text[:1], "([") {
			return false
		}
	}
	return namesFigures(row, below)
}

// columnNames joins the rows of a header into one name for each column, such as "Pears Sold".
func columnNames(header []Row) []string {
	names := make([]string, lastColumn(header)+1)
	latest := make([]string, len(names))
	// Without merged cells, a group's name stands only above its first column. So each row is widened to match the row
	// below it, starting from the bottom.
	wide := slices.Clone(header)
	for i := len(header) - 2; i >= 0; i-- {
		if !spansColumns(header[i], header[i+1]) {
			wide[i] = widened(header[i], wide[i+1])
		}
	}
	for _, row := range wide {
		for _, cell := range row.Cells {
			for column := cell.First; column <= cell.Last; column++ {
				// A cell that spans rows is in each of them, but is one name.
				if cell.Text != latest[column] {
					names[column] = strings.TrimSpace(names[column] + " " + cell.Text)
				}
				latest[column] = cell.Text
			}
		}
	}
	return names
}
