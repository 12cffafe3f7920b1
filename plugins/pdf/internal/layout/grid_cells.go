package layout

import (
	"slices"
	"sort"
	"strings"
)

// A frame is a cell of a lattice, which may cover several of its rows and columns.
type frame struct {
	row, column, height, width int
	pieces                     []Line
}

// frames returns the cells, row by row, with the pieces that are in each.
func (l lattice) frames(pieces []Line) (frames []*frame) {
	rows, width := len(l.ys)-1, len(l.xs)-1
	at := make([]*frame, rows*width)
	for i := range at {
		if at[i] != nil {
			continue
		}
		f := &frame{row: i / width, column: i % width, height: 1, width: 1}
		for f.column+f.width < width && at[i+f.width] == nil && !l.hasLeftBorder(f.row, f.column+f.width) {
			f.width++
		}
		for f.row+f.height < rows && l.isOpenBelow(f) {
			f.height++
		}
		for covered := range f.height * f.width {
			at[i+covered/f.width*width+covered%f.width] = f
		}
		frames = append(frames, f)
	}
	for _, piece := range pieces {
		row := sort.Search(rows-1, func(i int) bool { return l.ys[i+1] > piece.middle() })
		column := sort.Search(width-1, func(i int) bool { return l.xs[i+1] > piece.centre() })
		f := at[row*width+column]
		f.pieces = append(f.pieces, piece)
	}
	return frames
}

func (l lattice) isOpenBelow(f *frame) bool {
	for column := f.column; column < f.column+f.width; column++ {
		if l.hasTopBorder(f.row+f.height, column) || column > f.column && l.hasLeftBorder(f.row+f.height, column) {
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
	frames := l.frames(pieces)
	t := &table{rows: make([][]tableCell, len(l.ys)-1)}
	for i := 1; i < len(l.xs); i++ {
		t.columns = append(t.columns, Box{Left: l.xs[i-1], Right: l.xs[i]})
	}
	filled, crowded := 0, 0
	filledInRow := make([]int, len(t.rows))
	isBold := slices.Repeat([]bool{true}, len(t.rows))
	for _, f := range frames {
		text, isCrowded := f.read()
		t.rows[f.row] = append(t.rows[f.row], tableCell{text, f.width, f.height})
		if text != "" {
			filled++
			filledInRow[f.row]++
			isBold[f.row] = isBold[f.row] && every(f.pieces, func(piece Line) bool { return piece.Bold })
		}
		if isCrowded {
			crowded++
		}
	}
	fullRows := count(filledInRow, func(n int) bool { return n > 1 })
	isOneRow := len(t.rows) == 1 && filled > 2
	isTooEmpty := fullRows < 2 && !isOneRow || 5*filled < len(frames)
	if isTooEmpty || 12*crowded > filled || isDrawing(pieces, filled, len(frames)) {
		return nil
	}
	t.findHeader(isBold)
	return t
}

// read returns a frame's text. It is crowded if it has what should be several cells.
func (f *frame) read() (text string, isCrowded bool) {
	const mostLines = 40
	if slices.ContainsFunc(f.pieces, func(piece Line) bool { return piece.turned }) || readsLeftwards(f.pieces) {
		return textOf(f.pieces), false
	}
	var lines []string
	values, spread := 0, 0
	for _, b := range bandsOf(f.pieces) {
		b.tidy()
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
	return strings.TrimSpace(strings.Join(lines, "\n")), values+spread > 1 || len(lines) > mostLines
}
