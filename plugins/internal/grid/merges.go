package grid

import (
	"cmp"
	"slices"
)

// Area is a block of a sheet's cells that are merged into the one at its top left.
type Area struct {
	FirstRow, LastRow       int
	FirstColumn, LastColumn int
}

// Merges gives the cells of a sheet their spans, for a file that lists those apart from the cells.
type Merges struct {
	// areas are by the row and the column at which they start.
	areas map[[2]int]Area
	// open has the cells of earlier rows that may reach into the next.
	open []mergedCell
}

type mergedCell struct {
	Cell
	lastRow int
}

// Add notes an area.
func (m *Merges) Add(area Area) {
	if m.areas == nil {
		m.areas = map[[2]int]Area{}
	}
	m.areas[[2]int{area.FirstRow, area.FirstColumn}] = area
}

// Apply returns a row with its spans, and with the cells from above that reach into it. Rows must come in order.
func (m *Merges) Apply(row Row) Row {
	if len(m.areas) == 0 || len(row.Cells) == 0 {
		return row
	}
	m.open = slices.DeleteFunc(m.open, func(cell mergedCell) bool { return cell.lastRow < row.Row })
	var cells []Cell
	for _, above := range m.open {
		cells = append(cells, above.Cell)
	}
	for _, cell := range row.Cells {
		area := m.areas[[2]int{row.Row, cell.First}]
		cell.Last = max(cell.Last, area.LastColumn)
		cells = append(cells, cell)
		if area.LastRow > row.Row {
			cell.Text = repeated(cell.Text)
			m.open = append(m.open, mergedCell{Cell: cell, lastRow: area.LastRow})
		}
	}
	slices.SortStableFunc(cells, func(a, b Cell) int { return cmp.Compare(a.First, b.First) })

	// Some programs keep the values that a merge has covered, which nobody sees any more.
	row.Cells = nil
	for _, cell := range cells {
		if len(row.Cells) == 0 || row.Cells[len(row.Cells)-1].Last < cell.First {
			row.Cells = append(row.Cells, cell)
		}
	}
	return row
}
