package arrange

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// longestHeading is in bytes.
	longestHeading = 100
	// fewestTableRows includes the header. With fewer, a column is a card: a heading, a figure and a remark.
	fewestTableRows = 4
)

// headedBands returns how many bands, from the first, form columns under headings. It is 1 if they form none.
func headedBands(bands [][]Box) int {
	if len(bands) < 2 || !heads(bands[0], bands[1]) {
		return 1
	}
	columns := len(cut(bands[0], horizontal))
	height := 2
	for height < len(bands) && len(cut(slices.Concat(bands[:height+1]...), horizontal)) == columns {
		// A second row of cards looks like the first, and unlike the band above it.
		next, above := bands[height][0], bands[height-1][0]
		isLikeFirst := looksAlike(next, bands[0][0]) && (!looksAlike(next, above) || isLesser(next, above))
		if isLikeFirst && height+1 < len(bands) && heads(bands[height], bands[height+1]) {
			break
		}
		height++
	}
	return height
}

// pair is the top box of a column in one band, and that of the same column in the next.
type pair struct{ upper, lower Box }

// heads reports whether each box of a band goes with what is below it, rather than with what is beside it.
func heads(upper, lower []Box) bool {
	columns := cut(slices.Concat(upper, lower), horizontal)
	if len(columns) < 2 || len(columns) != len(cut(upper, horizontal)) {
		return false
	}
	var pairs []pair
	for _, column := range columns {
		slices.SortStableFunc(column, fromTopLeft)
		at := slices.IndexFunc(column, func(b Box) bool { return slices.Contains(lower, b) })
		if at > 0 {
			pairs = append(pairs, pair{column[0], column[at]})
		}
	}
	all := func(test func(pair) bool) bool {
		return !slices.ContainsFunc(pairs, func(p pair) bool { return !test(p) })
	}
	switch {
	case len(pairs) == 0:
		return false
	case all(func(p pair) bool { return isHeading(p.upper) && standsOut(p.upper, p.lower) }):
		return true
	case len(pairs) == 1:
		return false
	case labels(pairs[0].upper, pairs[1].upper) && labels(pairs[0].lower, pairs[1].lower):
		return false
	case all(func(p pair) bool { return isHeading(p.upper) && (isLesser(p.upper, p.lower) || p.lower.Text == "") }):
		return true
	case all(func(p pair) bool { return isHeading(p.upper) && isFigure(p.upper) != isFigure(p.lower) }):
		return true
	}
	// The look does not tell, but the author may have drawn one column after the other.
	for i, p := range pairs[1:] {
		if pairs[i].lower.ID > p.upper.ID || p.upper.ID > p.lower.ID || pairs[i].upper.ID > pairs[i].lower.ID {
			return false
		}
	}
	return true
}

func isHeading(b Box) bool {
	return b.Text != "" && len(b.Text) <= longestHeading && strings.Count(b.Text, "\n") <= 1
}

func isFigure(b Box) bool { return !strings.ContainsFunc(b.Text, unicode.IsLetter) }

func looksAlike(a, b Box) bool { return a.TypeSize == b.TypeSize && a.IsBold == b.IsBold }

func standsOut(a, b Box) bool { return a.TypeSize > b.TypeSize || a.IsBold && !b.IsBold }

// isLesser reports whether a has much less room or text than b, as a heading has beside what it heads.
func isLesser(a, b Box) bool {
	return 1.5*a.Y.length() <= b.Y.length() || 3*len(a.Text) <= 2*len(b.Text)
}

// labels reports whether a box names the one beside it, as in an agenda or a list of terms.
func labels(left, right Box) bool {
	isNarrow := 1.5*left.X.length() <= right.X.length()
	endsInColon := strings.HasSuffix(left.Text, ":") && !strings.HasSuffix(right.Text, ":")
	return standsOut(left, right) || isNarrow || endsInColon || isFigure(left) != isFigure(right)
}

// asTable returns the IDs of boxes that fill a grid with a line each, or nil. They belong to their row as much as
// to their column, so that no order would do.
func asTable(bands [][]Box) (rows [][]int) {
	if len(bands) < fewestTableRows {
		return nil
	}
	for _, band := range bands {
		columns := cut(band, horizontal)
		if len(columns) != len(band) || len(band) != len(bands[0]) {
			return nil
		}
		var row []int
		for _, column := range columns {
			if !isHeading(column[0]) {
				return nil
			}
			row = append(row, column[0].ID)
		}
		rows = append(rows, row)
	}
	return rows
}
