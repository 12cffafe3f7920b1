package layout

import (
	"slices"
	"sort"
	"strings"
)

// A gridCell is a cell of a lattice. A merged cell covers several of its rows and columns.
type gridCell struct {
	row, column, height, width int
	pieces                     []Line
}

// cells returns the cells of a lattice, row by row, with the pieces that are in each.
func (l lattice) cells(pieces []Line) (cells []*gridCell) {
	rows := len(l.ys) - 1
	width := len(l.xs) - 1
	// owners has the cell that covers each square of the lattice, row by row.
	owners := make([]*gridCell, rows*width)
	for i := range owners {
		if owners[i] != nil {
			continue
		}
		cell := &gridCell{row: i / width, column: i % width, height: 1, width: 1}
		for next := cell.column + 1; next < width; next++ {
			if owners[i+cell.width] != nil || l.hasLeftBorder(cell.row, next) {
				break
			}
			cell.width++
		}
		for cell.row+cell.height < rows && l.isOpenBelow(cell) {
			cell.height++
		}
		for covered := range cell.height * cell.width {
			owners[i+covered/cell.width*width+covered%cell.width] = cell
		}
		cells = append(cells, cell)
	}

	for _, piece := range pieces {
		row := sort.Search(rows-1, func(i int) bool { return l.ys[i+1] > piece.middle() })
		column := sort.Search(width-1, func(i int) bool { return l.xs[i+1] > piece.centre() })
		cell := owners[row*width+column]
		cell.pieces = append(cell.pieces, piece)
	}
	return cells
}

// isOpenBelow reports whether a cell also covers the whole of the next row beneath it.
func (l lattice) isOpenBelow(cell *gridCell) bool {
	row := cell.row + cell.height
	for column := cell.column; column < cell.column+cell.width; column++ {
		if l.hasTopBorder(row, column) || column > cell.column && l.hasLeftBorder(row, column) {
			return false
		}
	}
	return true
}

// table returns nil if the rules frame something else, or only groups of a table's rows or columns.
func (l lattice) table(pieces []Line) *table {
	if len(pieces) < 3 {
		return nil
	}
	cells := l.cells(pieces)
	t := &table{rows: make([][]tableCell, len(l.ys)-1)}
	for i := 1; i < len(l.xs); i++ {
		t.columns = append(t.columns, Box{Left: l.xs[i-1], Right: l.xs[i]})
	}

	var filled, crowded int
	filledInRow := make([]int, len(t.rows))
	isBold := slices.Repeat([]bool{true}, len(t.rows))
	for _, cell := range cells {
		text, isCrowded := cell.read()
		t.rows[cell.row] = append(t.rows[cell.row], tableCell{text, cell.width, cell.height})
		if text != "" {
			filled++
			filledInRow[cell.row]++
			isBold[cell.row] = isBold[cell.row] && every(cell.pieces, func(piece Line) bool { return piece.Bold })
		}
		if isCrowded {
			crowded++
		}
	}

	// A table needs two rows with several filled cells, and a fifth of all its cells filled. If more than one in twelve
	// of those is crowded, the rules frame only groups of cells.
	fullRows := count(filledInRow, func(n int) bool { return n > 1 })
	isOneRow := len(t.rows) == 1 && filled > 2
	isTooEmpty := fullRows < 2 && !isOneRow || 5*filled < len(cells)
	if isTooEmpty || 12*crowded > filled || isDrawing(pieces, filled, len(cells)) {
		return nil
	}
	t.findHeader(isBold)
	return t
}

// read returns a cell's text. The cell is crowded if it holds what should be several cells.
func (cell *gridCell) read() (text string, isCrowded bool) {
	const maxLines = 40
	isRotated := slices.ContainsFunc(cell.pieces, func(piece Line) bool { return piece.rotated })
	if isRotated || readsLeftwards(cell.pieces) {
		return textOf(cell.pieces), false
	}
	var lines []string
	values, spread := 0, 0
	for _, b := range bandsOf(cell.pieces) {
		b.joinCells()
		var texts []string
		for _, part := range b.cells {
			texts = append(texts, part.Text)
			if isValue(part.Text) && !strings.HasPrefix(part.Text, "(") {
				values++
			}
		}
		if len(b.cells) > 1 && !isMarker(texts[0]) && gap(b.cells[0].Box, b.cells[1].Box) > 1.5*b.size {
			spread++
		}
		lines = append(lines, strings.Join(texts, " "))
	}
	return strings.TrimSpace(strings.Join(lines, "\n")), values+spread > 1 || len(lines) > maxLines
}
