// Package grid writes the rows of a sheet so that each can be understood alone:
// every value has its column's name beside it.
package grid

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

const (
	// lookAhead is how many rows show the width of a table, and so which rows are titles.
	lookAhead = 12
	// longestName is in bytes. A longer cell is a sentence, and would swamp every row.
	longestName = 120
)

// Cell is a value that is not empty, in a column from 0.
type Cell struct {
	Column int
	Text   string
}

// Row is a row's cells, in order. Its Mark has its number.
type Row struct {
	sdk.Mark
	Cells []Cell
}

// Add appends a cell, unless it is empty.
func (r *Row) Add(column int, text string) {
	if text = compose.Squeeze(text); text != "" {
		r.Cells = append(r.Cells, Cell{column, text})
	}
}

// Sheet takes rows in order, holding only a few at a time.
type Sheet struct {
	*compose.Writer
	queue []Row
	// names are those of the current table. last is its latest row of values.
	names map[int]string
	last  Row
	// settled says that the table's header is behind us, or that it has none.
	settled  bool
	previous int
}

// Write adds a row.
func (s *Sheet) Write(r Row) {
	if len(r.Cells) > 0 {
		if s.queue = append(s.queue, r); len(s.queue) > lookAhead {
			s.pop()
		}
	}
}

// Close writes the rows that are still held.
func (s *Sheet) Close() {
	for len(s.queue) > 0 {
		s.pop()
	}
}

func (s *Sheet) pop() {
	row, names := s.queue[0], s.names
	if s.settled && row.Row > s.previous+1 && s.startsAnother() {
		s.settled, s.names, names = false, nil, nil
		s.Break()
	}
	switch {
	case s.settled:
		s.last = row
	case isTitle(s.queue) || groupsColumns(s.queue):
	case isHeader(row):
		s.settled, s.names, s.last = true, map[int]string{}, Row{}
		for _, c := range row.Cells {
			s.names[c.Column] = strings.TrimRight(c.Text, ": ")
		}
	default:
		s.settled, s.last = true, row
	}
	var line strings.Builder
	for i, c := range row.Cells {
		if i > 0 {
			line.WriteString(" | ")
		}
		if name := names[c.Column]; name != "" && len(name) <= longestName {
			line.WriteString(name)
			line.WriteString(": ")
		}
		line.WriteString(c.Text)
	}
	s.Mark(row.Mark)
	s.Block(sdk.BlockRecord, s.Line(line.String()))
	s.previous, s.queue = row.Row, s.queue[1:]
}

// isTitle reports whether the first of rows is much narrower than the table below it.
func isTitle(rows []Row) bool {
	widest := 0
	for _, r := range rows[1:] {
		widest = max(widest, len(r.Cells))
	}
	n := len(rows[0].Cells)
	return n == 1 && widest > 1 || 2*n < widest || n < widest && len(rows) > 2 && rows[1].Row > rows[0].Row+1 && isHeader(rows[1])
}

// groupsColumns reports whether the first of rows is the upper half of a header:
// the next is as wide, and has names where the row after it has figures.
func groupsColumns(rows []Row) bool {
	if len(rows) < 3 || len(rows[1].Cells) < len(rows[0].Cells) || len(rows[1].Cells) != len(rows[2].Cells) || !isHeader(rows[0]) {
		return false
	}
	figures := false
	for i, c := range rows[1].Cells {
		if below := isFigure(rows[2].Cells[i].Text); isFigure(c.Text) || below && slices.Contains(noValue, strings.ToLower(c.Text)) {
			return false
		} else if below {
			figures = true
		}
	}
	// Words in a column of figures may be a value too, but not if a later row has some.
	return figures && !slices.ContainsFunc(rows[2:], isHeader)
}

// noValue is what people and programs write in place of a figure.
var noValue = []string{"-", "?", "n/a", "#n/a", "na", "nan", "null", "none", "unknown", "tbd", "tba", "free", "pending"}

// isHeader takes years for names, and lets a few other numbers be.
func isHeader(r Row) bool {
	figures := 0
	for i, c := range r.Cells {
		if year, err := strconv.Atoi(c.Text); isFigure(c.Text) && (err != nil || year < 1900 || year > 2100 || i == 0 && c.Column == 0) {
			figures++
		}
	}
	return figures*5 < len(r.Cells)
}

// isFigure is true of numbers, amounts and dates.
func isFigure(s string) bool {
	return strings.ContainsFunc(s, unicode.IsDigit) && !strings.ContainsFunc(s, unicode.IsLetter)
}

// startsAnother tells a new table after an empty row from a gap in the old one:
// its header lies in other columns, or has words where the old one had figures.
func (s *Sheet) startsAnother() bool {
	rows := s.queue
	for len(rows) > 1 && len(rows[0].Cells) == 1 {
		rows = rows[1:]
	}
	if len(rows) < 2 || !isHeader(rows[0]) || len(s.last.Cells) == 0 {
		return false
	}
	return slices.ContainsFunc(rows[0].Cells, func(c Cell) bool {
		hasFigure := func(r Row) bool {
			return slices.ContainsFunc(r.Cells, func(o Cell) bool { return o.Column == c.Column && isFigure(o.Text) })
		}
		return s.names[c.Column] == "" || !isFigure(c.Text) && hasFigure(rows[1]) || !isFigure(c.Text) && hasFigure(s.last)
	})
}
