package office

import (
	"slices"

	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/markup"
)

// tableRow is a row of a table in Word or OpenDocument.
type tableRow struct {
	node     *markup.Node
	isHeader bool
}

// isLayoutTable is true of a table that only lays text out: it has one row, with one cell or with a table in a cell.
func isLayoutTable(rows []*markup.Node) bool {
	if len(rows) != 1 {
		return false
	}
	cells := slices.Concat(slices.Collect(rows[0].All("tc")), slices.Collect(rows[0].All("table-cell")))
	return len(cells) == 1 || rows[0].Find("tbl") != nil || rows[0].Find("table") != nil
}

// writeTable takes rows one at a time and passes each to add. A table that only lays text out is instead passed to
// blocks, which writes its content as ordinary text.
func (f file) writeTable(rows func(use func(tableRow)), add func(*grid.Table, tableRow), blocks func(element)) {
	var table grid.Table
	// A row is held until the next one comes, since only the end shows that the first was alone.
	var held tableRow
	count := 0
	rows(func(row tableRow) {
		if count > 0 {
			add(&table, held)
		}
		held = row
		count++
	})
	switch {
	case count == 1 && isLayoutTable([]*markup.Node{held.node}):
		blocks(inMemory(held.node))
	case count > 0:
		add(&table, held)
		table.Write(f.Writer)
	}
}
