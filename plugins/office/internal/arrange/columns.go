package arrange

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// longestHeading is in bytes.
	longestHeading = 100
	// minTableRows includes the header. With fewer, a column is a card: a heading, a figure and a remark.
	minTableRows = 4
)

// direction says whether a box goes with what is beside it, or with what is below it.
type direction int

const (
	unclear direction = iota
	across
	down
)

// pair is the top box of a column in one band, and that of the same column in the next.
type pair struct{ upper, lower Box }

// pairsOf returns nothing unless the lower band keeps to the columns of the upper.
func pairsOf(upper, lower []Box) (pairs []pair) {
	columns := cut(slices.Concat(upper, lower), horizontal)
	if len(columns) < 2 || len(columns) != len(cut(upper, horizontal)) {
		return nil
	}
	for _, column := range columns {
		slices.SortStableFunc(column, fromTopLeft)
		at := slices.IndexFunc(column, func(b Box) bool { return slices.Contains(lower, b) })
		if at > 0 {
			pairs = append(pairs, pair{column[0], column[at]})
		}
	}
	return pairs
}

// directionOf decides how two bands are read: down if the upper boxes are headings of the lower ones, and across if
// each band is a unit.
func directionOf(upper, lower []Box) direction {
	pairs := pairsOf(upper, lower)
	allHeadings := func(test func(heading, body Box) bool) bool {
		return !slices.ContainsFunc(pairs, func(p pair) bool { return !isHeading(p.upper) || !test(p.upper, p.lower) })
	}
	switch {
	case len(pairs) == 0:
		return across
	case len(pairs) == 1:
		// A lone box may be a note under the whole band.
		isClose := pairs[0].lower.Y.Start-pairs[0].upper.Y.End < pairs[0].upper.Y.length()
		if isClose && looksAlike(upper[0], upper[len(upper)-1]) && allHeadings(standsOut) {
			return down
		}
		return across
	case allHeadings(standsOut):
		return down
	case labels(pairs[0].upper, pairs[1].upper) && labels(pairs[0].lower, pairs[1].lower):
		return across
	case allHeadings(isMuchSmaller), allHeadings(differsInKind), isDrawnByColumns(pairs):
		return down
	}
	return unclear
}

// columnsHeight returns how many bands belong to the columns that the first one heads.
func columnsHeight(bands [][]Box) int {
	columns := len(cut(bands[0], horizontal))
	height := 2
	for height < len(bands) && len(cut(slices.Concat(bands[:height+1]...), horizontal)) == columns {
		next := bands[height][0]
		above := bands[height-1][0]
		isFootnote := len(bands[height]) == 1 && !looksAlike(next, above)
		// A second row of cards looks like the first, and unlike the band above it.
		isLikeFirst := looksAlike(next, bands[0][0]) && (!looksAlike(next, above) || isMuchSmaller(next, above))
		if isFootnote || isLikeFirst && height+1 < len(bands) && directionOf(bands[height], bands[height+1]) == down {
			break
		}
		height++
	}
	return height
}

// isDrawnByColumns reports whether the author finished each column before starting the next.
func isDrawnByColumns(pairs []pair) bool {
	var ids []int
	for _, p := range pairs {
		ids = append(ids, p.upper.ID, p.lower.ID)
	}
	return slices.IsSorted(ids)
}

func isHeading(b Box) bool {
	return b.Text != "" && len(b.Text) <= longestHeading && strings.Count(b.Text, "\n") <= 1
}

// isFigure is true of "42%", "09:00" and "£3bn".
func isFigure(b Box) bool {
	const longestUnit = 2
	letters := 0
	for _, r := range b.Text {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters == 0 || letters <= longestUnit && strings.ContainsFunc(b.Text, unicode.IsDigit)
}

func looksAlike(a, b Box) bool { return a.TypeSize == b.TypeSize && a.IsBold == b.IsBold }

func standsOut(a, b Box) bool { return a.TypeSize > b.TypeSize || a.IsBold && !b.IsBold }

// isMuchSmaller reports whether a has much less room or far fewer words than b, as a heading has beside what it heads.
func isMuchSmaller(a, b Box) bool {
	words := len(strings.Fields(b.Text))
	isShorter := words >= 3 && words >= 2*len(strings.Fields(a.Text))
	return isShorter || 1.5*a.Y.length() <= b.Y.length()
}

// differsInKind is true of a figure and its name, and of a text and a chart.
func differsInKind(a, b Box) bool { return isFigure(a) != isFigure(b) }

// labels reports whether a box names the one beside it, as in an agenda or a list of terms.
func labels(left, right Box) bool {
	isNarrow := 1.5*left.X.length() <= right.X.length()
	endsInColon := strings.HasSuffix(left.Text, ":") && !strings.HasSuffix(right.Text, ":")
	return standsOut(left, right) || isNarrow || endsInColon || differsInKind(left, right)
}

// gridHeight returns how many bands, from the first, have one line of text in each of the same columns.
func gridHeight(bands [][]Box) int {
	isLonger := func(b Box) bool { return !isHeading(b) || strings.Contains(b.Text, "\n") }
	for i, band := range bands {
		isFull := len(band) == len(bands[0]) && len(cut(band, horizontal)) == len(band)
		if !isFull || slices.ContainsFunc(band, isLonger) || i > 0 && len(pairsOf(bands[0], band)) != len(band) {
			return i
		}
	}
	return len(bands)
}

func table(bands [][]Box, hasHeader bool) Item {
	item := Item{HasHeader: hasHeader}
	for _, band := range bands {
		var row []int
		for _, column := range cut(band, horizontal) {
			row = append(row, column[0].ID)
		}
		item.Rows = append(item.Rows, row)
	}
	return item
}
