package layout

import (
	"slices"
	"strings"
)

// headerHeight returns the number of bands that name the columns, which is at least known. It is 0 for a table that has
// no header, or none that stands out. In a table of figures, the header lies above the first band with values.
func (c *candidate) headerHeight(bands []band, known int) int {
	const maxLines = 10
	firstValues := slices.IndexFunc(bands, band.hasValues)
	if firstValues < known || firstValues > maxLines {
		return c.styledHeaderHeight(bands, known)
	}
	isNumeric := numericColumns(bands, len(c.columns))
	isFilled := make([]bool, len(c.columns))
	for _, b := range bands[firstValues:] {
		for _, cell := range b.cells {
			isFilled[cell.first] = true
		}
	}
	height := known
	hasFullLine := false
	for i := known; i < firstValues; i++ {
		b := bands[i]
		// Text that stands over no figures may be the start of the first row, whose figures are a line lower.
		isOverFigures := slices.ContainsFunc(b.cells, func(cell fragment) bool {
			return slices.Contains(isNumeric[cell.first:cell.last+1], true) || !isFilled[cell.first]
		})
		if b.isOnlyStub() || !isOverFigures && !b.isBold() && slices.Contains(isNumeric, true) {
			continue
		}
		// After a line that names all columns, another like it is a row of words, unless it goes on with the names.
		if hasFullLine && b.hasStub() && !c.continuesHeader(bands[i-1], b, isNumeric) {
			break
		}
		hasFullLine = hasFullLine || b.hasStub()
		height = i + 1
	}
	if firstValues == 0 && len(bands) > 2 && bands[0].isBold() && !bands[1].isBold() && !bands[0].hasStub() {
		// Here the names are figures, such as sizes.
		return 1
	}
	// A first row of words in a table of names and values is one of its rows.
	isPlainPair := height == 1 && len(c.columns) == 2 && !isNumeric[1]
	if isPlainPair {
		return c.styledHeaderHeight(bands, known)
	}
	if height > 0 && height < firstValues && c.wasDrawnBefore(bands[height], bands[height-1:height]) {
		height++
	}
	return height
}

// continuesHeader reports whether a band with text in the stub is a further line of the header, and not the first row.
func (c *candidate) continuesHeader(above, b band, isNumeric []bool) bool {
	hasYears := slices.ContainsFunc(b.cells[1:], func(cell fragment) bool { return isYear(cell.Text) })
	if hasYears || c.wasDrawnBefore(b, []band{above}) {
		return true
	}
	return above.isBold() && b.isBold() || namesColumns(b, isNumeric) && !c.drawn.separates(above, b)
}

// styledHeaderHeight is for a table of words, whose first row is a header if it is bold or ruled off.
func (c *candidate) styledHeaderHeight(bands []band, known int) int {
	rows := c.rowsOf(bands[known:])
	if len(rows) < 2 {
		return known
	}
	first := rows[0]
	second := rows[1]
	isBold := every(first, band.isBold) && !every(second, band.isBold)
	isRuledOff := c.drawn.separates(first[len(first)-1], second[0])
	if isRuledOff && len(rows) > 2 && len(c.columns) == 2 {
		isRuledOff = !c.drawn.separates(second[len(second)-1], rows[2][0])
	}
	if isBold || isRuledOff {
		return known + len(first)
	}
	return known
}

// ownNames returns the lines of a header that name single columns: the fullest, and those below it.
func ownNames(header []band) []band {
	fullest := 0
	for i, b := range header {
		if len(b.cells) > len(header[fullest].cells) {
			fullest = i
		}
	}
	return header[fullest:]
}

// names returns each column's name: all that the header has above it, such as "Year ended 2024".
func (c *candidate) names() []string {
	lines := make([][]string, len(c.columns))
	for i, b := range c.header {
		for _, cell := range c.spans(i, c.columns.place(b).cells) {
			for column := cell.first; column <= cell.last; column++ {
				lines[column] = append(lines[column], cell.Text)
			}
		}
	}
	names := make([]string, len(c.columns))
	for i := range names {
		names[i] = strings.Join(lines[i], "\n")
	}
	return names
}

// spans widens the cells of one line of the header to all the columns that they stand for, as "Spring" does above
// "2023" and "2024".
func (c *candidate) spans(line int, cells []fragment) []fragment {
	if line == len(c.header)-1 {
		return cells
	}
	names := cells
	if cells[0].first == 0 {
		names = cells[1:]
	}
	if c.shareEvenly(names, line) {
		return cells
	}
	for i := range names {
		cell := &names[i]
		// The name may spread over the columns between its neighbours.
		from := 1
		to := len(c.columns) - 1
		if i > 0 {
			from = names[i-1].last + 1
		}
		if i+1 < len(names) {
			to = names[i+1].first - 1
		}
		first, last := c.columns.under(c.drawn.underlining(cell.Line, c.header[line+1]))
		isOwnRule := first >= from && last <= to && first <= cell.first && last >= cell.last
		switch {
		case isOwnRule:
			cell.first = first
			cell.last = last
		case !c.isWrapped(*cell, line):
			c.centre(cell, from, to, len(names) == 1)
		}
	}
	return cells
}

// shareEvenly divides the columns equally among the names of one line, and reports whether it could. That is possible
// if the lowest line of the header repeats itself, as "Q1 Q2 Q1 Q2" does under "2023" and "2024".
func (c *candidate) shareEvenly(names []fragment, line int) bool {
	lowest := c.columns.place(c.header[len(c.header)-1]).cells
	for skipped := 0; len(names) > 1 && skipped <= 2 && len(lowest)-skipped >= 2*len(names); skipped++ {
		below := lowest[skipped:]
		share := len(below) / len(names)
		fits := len(below)%len(names) == 0 && !c.isWrapped(names[0], line)
		for i := share; i < len(below); i++ {
			fits = fits && below[i].Text == below[i-share].Text
		}
		for i, name := range names {
			fits = fits && name.first >= below[i*share].first && name.last <= below[(i+1)*share-1].last
		}
		if !fits {
			continue
		}
		for i := range names {
			names[i].first = below[i*share].first
			names[i].last = below[(i+1)*share-1].last
		}
		return true
	}
	return false
}

// isWrapped reports whether a name continues in the line below, which shows in the order of drawing: the text under it
// was drawn right after it.
func (c *candidate) isWrapped(name fragment, line int) bool {
	return slices.ContainsFunc(c.header[line+1].cells, func(below fragment) bool {
		return below.order == name.order+1 && overlap(below.Box, name.Box) > 0 && name.first == name.last
	})
}

// centre widens a name to the longest run of columns that it is centred over. Only the columns from one index to
// another are considered.
func (c *candidate) centre(name *fragment, from, to int, isAlone bool) {
	column := c.columns[name.first]
	isInOneColumn := name.first == name.last && overlap(column, name.Box) > 0.5*min(column.Width(), name.Width())
	for width := to - from; width > name.last-name.first; width-- {
		for first := max(from, name.last-width); first <= name.first && first+width <= to; first++ {
			covered := c.columns[first].Union(c.columns[first+width])
			isAll := isAlone && width == to-from
			// Figures are aligned to the right, so their cells begin further left than their text. A name that is
			// centred over those cells therefore seems to be too far left.
			shift := covered.centre() - name.centre()
			slack := max(name.Size, gap(c.columns[first-1], c.columns[first])/2)
			if (isAll || !isInOneColumn) && shift > -name.Size && shift < min(slack, 3*name.Size) {
				name.first = first
				name.last = first + width
				return
			}
		}
	}
}

// namesColumns reports whether a band has names over most of the columns of values. A "none" or an "n/a" is no name.
func namesColumns(b band, isNumeric []bool) bool {
	named := 0
	words := map[string]bool{}
	for _, cell := range b.cells {
		isName := len(letters(cell.Text)) > 3 || strings.ContainsAny(cell.Text, "0123456789") || cell.Bold
		if isName && cell.first > 0 {
			named += countTrue(isNumeric[cell.first : cell.last+1])
			words[cell.Text] = true
		}
	}
	numeric := countTrue(isNumeric)
	isPlainRow := b.hasStub() && !b.isBold() && len(words) < 2
	return named > 0 && 2*named >= numeric && !isPlainRow
}
