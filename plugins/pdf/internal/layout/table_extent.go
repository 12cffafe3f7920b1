package layout

import "slices"

// walk goes up or down from the seed band, by a step of -1 or 1. It returns the furthest band with several cells that
// fits the known columns, and those columns as widened by the bands on the way.
func (f *tableFinder) walk(seed, step int, known columns) (int, columns) {
	const maxCrossing, maxNames = 2, 6
	furthest := seed
	crossing, names := 0, 0
	for i := seed + step; i >= 0 && i < len(f.bands) && !f.isTaken[i]; i += step {
		size := f.bands[seed].size
		b := known.cut(f.bands[i])
		if verticalGap(b.Box, f.bands[i-step].Box) > widestRowGap*size {
			break
		}
		if len(b.cells) > 1 {
			if 2*count(b.cells, known.isCrossedBy) >= len(b.cells) || isListItem(b, known) {
				break
			}
			known = known.with(b.cells)
			furthest = i
			crossing, names = 0, 0
			continue
		}
		// A line with one cell counts only if a row follows it. It may name a group of rows, and be wider than
		// its column, but a sentence or a heading ends the table.
		cell := b.cells[0]
		first, last := known.under(cell.Box)
		if first == 0 {
			names++
		}
		if last > first {
			crossing++
		}
		isSentence := last > first && (last == len(known)-1 || endsWithAny(cell.Text, ".") || len(cell.words) > 14)
		if isSentence || crossing > maxCrossing || names > maxNames || b.size > largerType*size && !cell.Estimated {
			break
		}
	}
	return furthest, known
}

// isListItem is true of a note under a table, whose mark and text both start in the first column.
func isListItem(b band, known columns) bool {
	first, last := known.under(b.cells[1].Box)
	return len(b.cells) == 2 && first == 0 && last >= 0 && isMarker(b.cells[0].Text)
}

// oneTable narrows a range of bands to the table that holds the seed. Another table starts at a second header: a band
// with names in columns of values, or with bold text in columns of plain words.
func (f *tableFinder) oneTable(from, to, seed int, known columns) (int, int) {
	placed := make([]band, to-from)
	for i := range placed {
		placed[i] = known.place(known.cut(f.bands[from+i]))
	}
	isNumeric := numericColumns(placed, len(known))
	start, lastRow := 0, -1
	hasValues := slices.Contains(isNumeric, true)
	for i, b := range placed {
		isHeader := !b.hasValues() && namesColumns(b, isNumeric)
		isRow := b.hasValues()
		if !hasValues && len(b.cells) > 1 {
			isHeader = b.isBold()
			isRow = !isHeader
		}
		if isRow {
			lastRow = i
		}
		if !isHeader || lastRow < start {
			continue
		}
		if from+i > seed {
			return from + start, from + lastRow + 1
		}
		start = i
	}
	return from + start, to
}

// extendDown adds the further lines of the last row's cells.
func (f *tableFinder) extendDown(to int, known columns) int {
	for ; to < len(f.bands) && !f.isTaken[to]; to++ {
		b := f.bands[to]
		above := f.bands[to-1]
		cell := b.cells[0]
		first, last := known.under(cell.Box)
		isClose := verticalGap(above.Box, b.Box) < 0.6*b.size && near(b.size, above.size, 0.2*b.size)
		if len(b.cells) > 1 || first != last || !isClose || first < len(known)-1 && cell.Right > known[first+1].Left {
			break
		}
		wasDrawnInRow := slices.ContainsFunc(above.cells, func(other fragment) bool { return other.order > cell.order })
		isNewText := first == 0 && !wasDrawnInRow && !startsInLowerCase(cell.Text)
		if isNewText || f.drawn.separates(above, b) && !isValue(cell.Text) {
			break
		}
	}
	return to
}

// extendUp adds the upper lines of a header, whose names may cover several columns.
func (f *tableFinder) extendUp(from int, known columns) int {
	const maxLines = 8
	top := from
	for i := from - 1; i >= max(0, from-maxLines) && !f.isTaken[i] && len(known) > 1; i-- {
		b := known.cut(f.bands[i])
		below := f.bands[i+1]
		widest := float32(widestHeaderGap)
		if len(b.cells) > 1 && i == from-1 {
			widest = widestRowGap
		}
		if verticalGap(b.Box, below.Box) > widest*b.size || b.size > 1.25*f.bands[from].size || b.hasValues() {
			break
		}
		startsInStub := b.Left < known[0].Right
		if startsInStub && known.isCrossedBy(b.cells[0]) || isText(b, known) || f.isCaption(b, below, known) {
			break
		}
		// A line in the first column is a caption too, unless more of the header is above it.
		if len(b.cells) > 1 || !startsInStub {
			top = i
		}
	}
	return top
}

// isText is true of a sentence, an item of a list, and what lies beyond a table's columns.
func isText(b band, known columns) bool {
	last := b.cells[len(b.cells)-1]
	isItem := len(b.cells) > 1 && isMarker(b.cells[0].Text)
	isSentence := len(last.words) > 10 || endsWithAny(last.Text, ".") && len(last.words) > 3
	return isItem || isSentence || last.Left > known[len(known)-1].Right+2*b.size
}

// isCaption is true of a line that is centred over a whole table, where no column's name would be.
func (f *tableFinder) isCaption(b, below band, known columns) bool {
	cell := b.cells[0]
	isInHeader := slices.ContainsFunc(below.cells, func(other fragment) bool { return other.order < cell.order })
	if len(b.cells) > 1 || isInHeader || f.drawn.underlining(cell.Line, below) != (Box{}) {
		return false
	}
	isCentred := near(cell.centre(), known[0].Union(known[len(known)-1]).centre(), b.size)
	return isCentred && (len(known)%2 == 0 || isRemark(cell.Text))
}
