package layout

import "slices"

// walk goes up or down from a band, and returns the furthest one with several cells that fits the columns.
func (f *finder) walk(seed, step int, found columns) (int, columns) {
	const mostCrossing, mostNames = 2, 6
	furthest := seed
	crossing, names := 0, 0
	for i := seed + step; i >= 0 && i < len(f.bands) && !f.isTaken[i]; i += step {
		size := f.bands[seed].size
		b := found.cut(f.bands[i])
		if verticalGap(b.Box, f.bands[i-step].Box) > widestRowGap*size {
			break
		}
		if len(b.cells) > 1 {
			if 2*count(b.cells, found.isCrossedBy) >= len(b.cells) || isListItem(b, found) {
				break
			}
			found = found.with(b.cells)
			furthest = i
			crossing, names = 0, 0
			continue
		}
		// A line with one cell counts only if a row follows it. It may name a group of rows, and be wider than
		// its column, but a sentence or a heading ends the table.
		cell := b.cells[0]
		first, last := found.under(cell.Box)
		if first == 0 {
			names++
		}
		if last > first {
			crossing++
		}
		isSentence := last > first && (last == len(found)-1 || endsWithAny(cell.Text, ".") || len(cell.words) > 14)
		if isSentence || crossing > mostCrossing || names > mostNames || b.size > largerType*size && !cell.Estimated {
			break
		}
	}
	return furthest, found
}

// isListItem is true of a note under a table, whose mark and text both start in the first column.
func isListItem(b band, found columns) bool {
	first, last := found.under(b.cells[1].Box)
	return len(b.cells) == 2 && first == 0 && last >= 0 && isMarker(b.cells[0].Text)
}

// oneTable narrows some bands to the table that has the seed. Another starts where names stand in columns
// of values, or bold ones in columns of plain words.
func (f *finder) oneTable(from, to, seed int, found columns) (int, int) {
	placed := make([]band, to-from)
	for i := range placed {
		placed[i] = found.place(found.cut(f.bands[from+i]))
	}
	isNumeric := numericColumns(placed, len(found))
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
func (f *finder) extendDown(to int, found columns) int {
	for ; to < len(f.bands) && !f.isTaken[to]; to++ {
		b, above := f.bands[to], f.bands[to-1]
		cell := b.cells[0]
		first, last := found.under(cell.Box)
		isClose := verticalGap(above.Box, b.Box) < 0.6*b.size && near(b.size, above.size, 0.2*b.size)
		if len(b.cells) > 1 || first != last || !isClose || first < len(found)-1 && cell.Right > found[first+1].Left {
			break
		}
		wasDrawnInRow := slices.ContainsFunc(above.cells, func(other fragment) bool { return other.order > cell.order })
		isNewText := first == 0 && !wasDrawnInRow && !startsInLowerCase(cell.Text)
		if isNewText || f.drawn.parts(above, b) && !isValue(cell.Text) {
			break
		}
	}
	return to
}

// extendUp adds the upper lines of a header, whose names may cover several columns.
func (f *finder) extendUp(from int, found columns) int {
	const mostLines = 8
	top := from
	for i := from - 1; i >= max(0, from-mostLines) && !f.isTaken[i] && len(found) > 1; i-- {
		b, below := found.cut(f.bands[i]), f.bands[i+1]
		widest := float32(widestHeaderGap)
		if len(b.cells) > 1 && i == from-1 {
			widest = widestRowGap
		}
		if verticalGap(b.Box, below.Box) > widest*b.size || b.size > 1.25*f.bands[from].size || b.hasValues() {
			break
		}
		startsInStub := b.Left < found[0].Right
		if startsInStub && found.isCrossedBy(b.cells[0]) || isText(b, found) || f.isCaption(b, below, found) {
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
func isText(b band, found columns) bool {
	last := b.cells[len(b.cells)-1]
	isItem := len(b.cells) > 1 && isMarker(b.cells[0].Text)
	isSentence := len(last.words) > 10 || endsWithAny(last.Text, ".") && len(last.words) > 3
	return isItem || isSentence || last.Left > found[len(found)-1].Right+2*b.size
}

// isCaption is true of a line that is centred over a whole table, where no column's name would be.
func (f *finder) isCaption(b, below band, found columns) bool {
	cell := b.cells[0]
	isInHeader := slices.ContainsFunc(below.cells, func(other fragment) bool { return other.order < cell.order })
	if len(b.cells) > 1 || isInHeader || f.drawn.underlining(cell.Line, below) != (Box{}) {
		return false
	}
	isCentred := near(cell.centre(), found[0].Union(found[len(found)-1]).centre(), b.size)
	return isCentred && (len(found)%2 == 0 || isRemark(cell.Text))
}
