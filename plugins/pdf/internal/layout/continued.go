package layout

import (
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
)

// lastTable returns the table that ends a page, but for its footer, or nil.
func (p Page) lastTable() *table {
	for _, line := range slices.Backward(p.lines[max(0, len(p.lines)-marginLines-1):]) {
		if line.table != nil {
			return line.table
		}
	}
	return nil
}

// matching returns, for each of the other columns, the index of the column of c that it continues. It returns nil
// unless the others are the same columns as c, or at least half of them.
func (c columns) matching(others columns) []int {
	// Left and right pages may have different margins.
	for _, shift := range []float32{0, c[0].Left - others[0].Left} {
		var indexes []int
		for _, other := range others {
			other.Left += shift
			other.Right += shift
			at := c.nearest(other)
			if overlap(c[at], other) > 0 && !slices.Contains(indexes, at) {
				indexes = append(indexes, at)
			}
		}
		if len(indexes) == len(others) && (len(others) == len(c) || shift == 0 && 2*len(others) >= len(c)) {
			return indexes
		}
	}
	return nil
}

// carryHeaders gives a table that starts a page the header of the one that ends the page before, if it goes on from it.
func carryHeaders(pages []Page) {
	for i := 1; i < len(pages); i++ {
		before := pages[i-1].lines
		lines := pages[i].lines
		if len(before) == 0 || len(lines) == 0 {
			continue
		}
		end := before[len(before)-1]
		start := lines[0]
		if len(before) > 1 && isBetweenParts(end, lines[len(lines)-1]) {
			end = before[len(before)-2]
		}
		if len(lines) > 1 && isBetweenParts(start, before[0]) {
			start = lines[1]
		}
		if end.table != nil && start.table != nil {
			start.table.continueFrom(end.table)
		}
	}
}

// isBetweenParts reports whether a line may stand between two parts of a table: it says that the table goes on,
// or it is a header or a footer, like its counterpart on the other page.
func isBetweenParts(line, counterpart Line) bool {
	if line.table != nil || len(line.Text) > longestHeading {
		return false
	}
	words := letters(line.Text)
	saysSo := strings.HasSuffix(words, "continued") || strings.HasSuffix(words, "contd")
	return saysSo || words == letters(counterpart.Text)
}

// hasKindsOf reports whether a table has figures and words in the same columns as another. The indexes give the column
// of the other table for each column of this one.
func (t *table) hasKindsOf(other *table, indexes []int) bool {
	for column, index := range indexes {
		here := t.shareOfFigures(column)
		there := other.shareOfFigures(index)
		if min(here, there) == 0 && max(here, there) > 0.8 {
			return false
		}
	}
	return true
}

// shareOfFigures returns how many of a column's cells have a digit, as a share, or one half if all are empty.
func (t *table) shareOfFigures(column int) float32 {
	var figures, filled float32
	for _, row := range t.rows[max(t.headerHeight, min(1, len(t.rows)-1)):] {
		if len(row) == len(t.columns) && strings.ContainsFunc(row[column].text, chars.InWord) {
			filled++
			if strings.ContainsAny(row[column].text, "0123456789") {
				figures++
			}
		}
	}
	if filled == 0 {
		return 0.5
	}
	return figures / filled
}

// continueFrom copies the header of the table before, if this table has none and has the same columns.
func (t *table) continueFrom(before *table) {
	indexes := before.columns.matching(t.columns)
	height := before.headerHeight
	if height == 0 && len(before.columns) > 2 && !hasValues(before.rows[0]) {
		height = 1
	}
	if t.headerHeight > 0 || height == 0 || indexes == nil || slices.Equal(t.rows[0], before.rows[0]) {
		return
	}
	if !t.hasKindsOf(before, indexes) {
		return
	}
	if len(indexes) < len(before.columns) {
		if slices.ContainsFunc(t.rows, func(row []tableCell) bool { return len(row) != len(indexes) }) {
			return
		}
		// A column that has no value on this page is not seen here.
		for i, row := range t.rows {
			t.rows[i] = make([]tableCell, len(before.columns))
			for column, c := range row {
				t.rows[i][indexes[column]] = c
			}
		}
		t.columns = before.columns
	}
	t.rows = slices.Concat(before.rows[:height], t.rows)
	t.headerHeight = height
}
