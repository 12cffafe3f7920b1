package layout

import (
	"slices"
	"strings"
)

// rowsOf groups bands into rows, which have several where a cell is wrapped.
func (c *candidate) rowsOf(bands []band) (rows [][]band) {
	var steps []float32
	for i := 1; i < len(bands); i++ {
		if bands[i].hasStub() && len(bands[i].cells) > 1 {
			steps = append(steps, bands[i].baseline-bands[i-1].baseline)
		}
	}
	usualStep := median(steps)
	start := 0
	for i := 1; i <= len(bands); i++ {
		if i == len(bands) || !c.continuesRow(bands[start:i], bands[i], usualStep) {
			rows = append(rows, bands[start:i])
			isShared := i < len(bands) && i-start > 1 && isSharedBy(bands[i-1], bands[i-2], bands[i])
			start = i
			if isShared {
				start--
			}
		}
	}
	return rows
}

// isSharedBy reports whether a band's cells are centred between two rows, and so belong to both.
func isSharedBy(b, above, below band) bool {
	step := b.baseline - above.baseline
	isCentred := step < 0.85*b.size && near(below.baseline-b.baseline, step, 0.4*b.size)
	last := b.cells[len(b.cells)-1].last
	isInFront := last < above.cells[0].first && last < below.cells[0].first
	return isCentred && isInFront && above.hasValues() && below.hasValues()
}

// continuesRow reports whether a band holds further lines of a row's cells. The argument usualStep is the usual
// distance between the baselines of two rows.
func (c *candidate) continuesRow(row []band, b band, usualStep float32) bool {
	const maxLines = 60
	above := row[len(row)-1]
	step := b.baseline - above.baseline
	switch {
	case len(row) == maxLines || addsSecondValue(row, b) || c.drawn.separates(above, b):
		return false
	case step < 0.85*min(b.size, above.size):
		// Cells of one and of two lines are centred on each other.
		return true
	case step > 1.65*b.size:
		return false
	case c.wasDrawnBefore(b, row):
		return true
	}
	isTight := step < 0.88*usualStep
	runsOn := func(cell fragment) bool { return startsInLowerCase(cell.Text) || strings.HasPrefix(cell.Text, "(") }
	rowHasValues := slices.ContainsFunc(row, band.hasValues)
	switch {
	case !b.hasStub() && b.hasValues():
		return !rowHasValues
	case !b.hasStub():
		return len(b.cells) == 1 && filledColumns(row) > 1 || isTight || slices.ContainsFunc(b.cells, runsOn)
	case every(row, band.isOnlyStub):
		return c.wraps(above.cells[0], b.cells[0], isTight)
	case b.isOnlyStub():
		// Where values stand on the last line of a name, this is the first line of the next.
		return runsOn(b.cells[0]) && !startsInLowerCase(row[0].cells[0].Text) || isTight && above.hasStub()
	}
	return !b.hasValues() && every(b.cells, runsOn) && !runsOn(row[0].cells[0])
}

// wraps reports whether two lines of the stub are one long name that is wrapped. Otherwise the upper one names a group
// of rows.
func (c *candidate) wraps(above, below fragment, isTight bool) bool {
	if endsWithAny(above.Text, ":") || above.Bold != below.Bold || len(below.words) == 0 {
		return false
	}
	if startsInLowerCase(below.Text) && !startsInLowerCase(above.Text) || endsWithAny(above.Text, ",-&") {
		return true
	}
	isFull := above.Right+below.words[0].Width() > c.columns[0].Right && len(above.words) > 2
	return isFull && (isTight || len(above.words) > 4)
}

// addsSecondValue reports whether a band has a figure in a column where a row has one already.
func addsSecondValue(row []band, b band) bool {
	for _, cell := range b.cells {
		if !isValue(cell.Text) {
			continue
		}
		for _, earlier := range row {
			if slices.ContainsFunc(earlier.cells, func(other fragment) bool {
				return other.first == cell.first && isValue(other.Text)
			}) {
				return true
			}
		}
	}
	return false
}

// wasDrawnBefore reports whether some text of a band was drawn just before text that is above it and further right.
// Most programs draw a table cell by cell, so the band then holds a further line of a cell in that row.
func (c *candidate) wasDrawnBefore(b band, row []band) bool {
	const linesInCell = 24
	if c.isDrawnByColumn {
		return false
	}
	for _, earlier := range row {
		for _, other := range earlier.cells {
			if slices.ContainsFunc(b.cells, func(cell fragment) bool {
				return cell.order < other.order && other.order-cell.order <= linesInCell && cell.Right < other.Left
			}) {
				return true
			}
		}
	}
	return false
}

// isDrawnByColumn reports whether all of the first column was drawn before the values of several rows.
func isDrawnByColumn(bands []band) bool {
	lastStub := 0
	for _, b := range bands {
		if b.hasStub() {
			lastStub = max(lastStub, b.cells[0].order)
		}
	}
	drawnLater := count(bands, func(b band) bool {
		return b.hasStub() && b.hasValues() && len(b.cells) > 1 && b.cells[1].order > lastStub
	})
	return drawnLater > 1
}

// cellsOf returns a row's cells, with a line end between the lines of each.
func cellsOf(row []band, width int) (cells []tableCell) {
	lines := make([][]string, width)
	for _, b := range row {
		for _, fragment := range b.cells {
			lines[fragment.first] = append(lines[fragment.first], fragment.Text)
		}
	}
	for _, texts := range lines {
		cells = append(cells, tableCell{text: strings.Join(texts, "\n")})
	}
	return cells
}
