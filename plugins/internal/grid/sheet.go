package grid

import (
	"math"
	"slices"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

// Sheet writes the rows of a spreadsheet, holding only a few at a time. Tables that stand side by side are
// written one after the other, so the lines of all but the first wait for their turn.
type Sheet struct {
	w     *compose.Writer
	queue []Row
	lanes []*lane
	// isTaken marks the columns that have had a value, or have been tested as a gap, since the last empty row. They
	// need not be tested again.
	isTaken     []bool
	previousRow int
	// table is the text of the table that is being written.
	table sdk.Range
}

// A lane is the columns between two gaps, from first to last, and the tables that lie one below another there.
type lane struct {
	first, last int
	records
	waiting []record
}

// NewSheet returns an empty sheet that adds its rows to a document.
func NewSheet(w *compose.Writer) *Sheet {
	s := &Sheet{w: w}
	s.joinLanes()
	return s
}

// Write adds a row, whose cells the sheet may keep.
func (s *Sheet) Write(row Row) {
	if len(row.Cells) == 0 {
		return
	}
	s.queue = append(s.queue, row)
	if len(s.queue) == 2*lookAhead {
		s.pass(lookAhead)
	}
}

// Close writes the rows that are still held.
func (s *Sheet) Close() {
	s.pass(len(s.queue))
	s.joinLanes()
}

// pass hands the first rows of the queue to their lanes.
func (s *Sheet) pass(count int) {
	for i, row := range s.queue[:count] {
		if row.Row > s.previousRow+1 {
			clear(s.isTaken)
		}
		s.previousRow = row.Row
		// A cell in the gap between two lanes ends the tables on both sides.
		fillsGapBefore := func(l *lane) bool { return l.first > 0 && row.at(l.first-1) != "" }
		if slices.ContainsFunc(s.lanes, fillsGapBefore) {
			s.joinLanes()
		}
		s.findGaps(topOf(s.queue[i:]))
		for _, l := range s.lanes {
			l.add(row.between(l.first, l.last))
		}
	}
	s.queue = slices.Delete(s.queue, 0, count)
}

// findGaps divides a lane wherever the first of the rows has an empty column between two tables. Each column is
// looked at once, so that a table with many empty cells costs no more than a full one.
func (s *Sheet) findGaps(rows []Row) {
	cells := rows[0].Cells
	missing := cells[len(cells)-1].Last + 1 - len(s.isTaken)
	if missing > 0 {
		s.isTaken = append(s.isTaken, make([]bool, missing)...)
	}
	for i := 1; i < len(cells); i++ {
		for column := cells[i-1].Last + 1; column < cells[i].First; column++ {
			if !s.isTaken[column] && isBeforeCell(rows, column) {
				s.divideAt(rows, column)
			}
			s.isTaken[column] = true
		}
	}
	for _, cell := range cells {
		s.isTaken[cell.First] = true
	}
}

// isBeforeCell reports whether any of the rows has a cell just right of a column.
func isBeforeCell(rows []Row, column int) bool {
	return slices.ContainsFunc(rows, func(row Row) bool { return row.at(column+1) != "" })
}

// divideAt makes two lanes of the one that has an empty column, if that separates two tables.
func (s *Sheet) divideAt(rows []Row, column int) {
	index := slices.IndexFunc(s.lanes, func(l *lane) bool { return l.first <= column && column <= l.last })
	if index < 0 {
		return
	}
	old := s.lanes[index]
	if !separatesTables(columnsOf(untilEmptyRow(rows), old.first, old.last), column) {
		return
	}
	added := &lane{first: old.first, last: old.last}
	added.write = func(r record) {
		r.text = slices.Clone(r.text)
		added.waiting = append(added.waiting, r)
	}
	// The old lane goes on with the table that began first.
	if old.latestColumn > column {
		added.last = column - 1
		old.first = column + 1
	} else {
		old.last = column - 1
		added.first = column + 1
	}
	s.lanes = slices.Insert(s.lanes, index+1, added)
}

// untilEmptyRow leaves out what lies below a gap, which may be a table of another shape.
func untilEmptyRow(rows []Row) []Row {
	const titleRows = 3 // A gap among these does not count, since a title may stand apart from its table.
	for i := titleRows; i < len(rows); i++ {
		if rows[i].Row > rows[i-1].Row+1 {
			return rows[:i]
		}
	}
	return rows
}

// joinLanes writes what all lanes hold, and starts one that is as wide as the sheet.
func (s *Sheet) joinLanes() {
	for _, l := range s.lanes {
		l.flush()
		for _, waiting := range l.waiting {
			s.write(waiting)
		}
		s.endTable()
	}
	s.lanes = []*lane{{last: math.MaxInt, records: records{write: s.write}}}
}

func (s *Sheet) write(r record) {
	if r.startsTable {
		s.endTable()
	}
	s.w.Mark(r.Mark)
	line := s.w.SqueezedLines(r.text, 1)
	if s.table.End == 0 {
		s.table.Start = line.Start
	}
	s.table.End = line.End
}

func (s *Sheet) endTable() {
	s.w.Block(sdk.BlockTable, s.table)
	s.w.Break()
	s.table = sdk.Range{}
}
