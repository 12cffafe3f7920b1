package grid

import (
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/sdk"
)

// A record is a row as a line of text, such as "Item: Glue | Price: 3", which can be understood alone.
type record struct {
	sdk.Mark
	// text is valid only during the call that is given the record.
	text        []byte
	startsTable bool
}

// records puts its column's name beside each value, for tables that lie one below another.
type records struct {
	write func(record)
	queue []Row
	// names are those of the current table. isInBody is true once its header has been read, or if it has none.
	names    []string
	isInBody bool
	// isInForm says that the row that was written last has labels beside their values.
	isInForm bool
	// headerLeft is the number of rows in the queue that are part of a header that has been written.
	headerLeft int
	// previous is the row that was written last, and latestColumn is where the one that was added last starts.
	previous     Row
	latestColumn int
	line         []byte
}

func (r *records) add(row Row) {
	if len(row.Cells) == 0 {
		return
	}
	r.latestColumn = row.Cells[0].First
	r.queue = append(r.queue, row)
	if len(r.queue) == 2*lookAhead {
		r.writeRows(lookAhead)
	}
}

func (r *records) flush() { r.writeRows(len(r.queue)) }

func (r *records) writeRows(count int) {
	for i := range count {
		r.writeFirst(topOf(r.queue[i:]))
	}
	r.queue = slices.Delete(r.queue, 0, count)
}

// writeFirst writes the first of the rows. It needs the rows below to tell whether that is a title, a header, a part of
// a form or a record.
func (r *records) writeFirst(rows []Row) {
	row := rows[0]
	followsGap := row.Row > r.previous.Row+1
	startsTable := r.isInBody && r.headerLeft == 0 && followsGap && r.startsAnother(rows)
	if startsTable {
		r.isInBody = false
	}
	r.previous = row
	r.isInForm = !r.isInBody && (startsForm(rows) || r.isInForm && continuesForm(row))
	switch {
	case r.headerLeft > 0:
		r.headerLeft--
	case r.isInBody:
		r.write(record{Mark: row.Mark, text: r.format(row, r.names)})
	case r.isInForm || isTitle(rows) || mostCells(rows) < 2:
		r.write(record{Mark: row.Mark, text: r.format(row, nil), startsTable: startsTable})
	default:
		r.write(record{Mark: row.Mark, text: r.readHeader(rows), startsTable: startsTable})
	}
}

// readHeader starts a table's body, and returns the line for its first row. All rows of a header become that line.
func (r *records) readHeader(rows []Row) []byte {
	height := headerHeight(rows)
	r.isInBody = true
	r.headerLeft = max(height-1, 0)
	r.names = columnNames(rows[:height])
	if height == 0 {
		return r.format(rows[0], nil)
	}
	var listed []string
	for i, name := range r.names {
		if name != "" {
			listed = append(listed, name)
		}
		// A long name is a sentence, such as a question in a survey, and would swamp every row.
		r.names[i] = repeated(strings.TrimRight(name, ": "))
	}
	return []byte(strings.Join(slices.Compact(listed), " | "))
}

func (r *records) format(row Row, names []string) []byte {
	line := r.line[:0]
	for i, cell := range row.Cells {
		if i > 0 {
			line = append(line, " | "...)
		}
		switch {
		case cell.First == cell.Last && nameOf(names, cell.First) != "":
			line = append(line, names[cell.First]...)
			line = append(line, ": "...)
		case i == 0 && nameOf(names, cell.First) != nameOf(names, cell.Last):
			// A cell that opens its row and spans columns is a label, such as "Total", and no value of theirs.
		default:
			line = appendNames(line, names, cell)
		}
		line = append(line, cell.Text...)
	}
	r.line = line
	return line
}

// appendNames appends the names of the columns that a cell covers, as in "Monday, Tuesday: ".
func appendNames(line []byte, names []string, cell Cell) []byte {
	previous := ""
	for column := cell.First; column <= cell.Last && column < len(names); column++ {
		if names[column] == "" || names[column] == previous {
			continue
		}
		if previous != "" {
			line = append(line, ", "...)
		}
		line = append(line, names[column]...)
		previous = names[column]
	}
	if previous != "" {
		line = append(line, ": "...)
	}
	return line
}

// startsAnother reports whether the rows after an empty one are a new table. They are if their header is bold, starts
// like the old header, lies in other columns, or has words or years where there are figures above or below it.
func (r *records) startsAnother(rows []Row) bool {
	for len(rows) > 1 && len(rows[0].Cells) == 1 {
		rows = rows[1:]
	}
	if len(rows) < 2 {
		return false
	}
	first := rows[0].Cells[0]
	repeatsCorner := first.Text == nameOf(r.names, first.First)
	if repeatsCorner && headerHeight(rows) > 0 {
		return true
	}
	if !holdsNames(rows[0], rows[1:]) {
		return false
	}
	hasFigures := slices.ContainsFunc(rows[0].Cells, func(cell Cell) bool { return chars.IsFigure(cell.Text) })
	if isEmphasised(rows) && !hasFigures {
		return true
	}
	return r.hasOtherYears(rows) || slices.ContainsFunc(rows[0].Cells, func(cell Cell) bool {
		name := nameOf(r.names, cell.First)
		isAmongFigures := chars.IsFigure(rows[1].at(cell.First)) || chars.IsFigure(r.previous.at(cell.First))
		return name == "" || !chars.IsFigure(cell.Text) && isAmongFigures && !standsForFigure(cell.Text, name)
	})
}

// hasOtherYears reports whether the first of the rows has successive years above amounts, where the header has
// years too. One alone may be an amount that looks like a year.
func (r *records) hasOtherYears(rows []Row) bool {
	cells := rows[0].Cells
	for i := 1; i < len(cells); i++ {
		left, _ := strconv.Atoi(cells[i-1].Text)
		right, _ := strconv.Atoi(cells[i].Text)
		areSuccessive := isYear(cells[i].Text) && (right == left+1 || right == left-1)
		if areSuccessive && isYear(nameOf(r.names, cells[i].First)) && isAmount(rows[1].at(cells[i].First)) {
			return true
		}
	}
	return false
}
