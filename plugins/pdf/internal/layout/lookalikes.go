package layout

import (
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
)

// isTable reports whether a candidate is a table. Other things line up too: formulas, the labels of a drawing, contents
// pages, lists and columns of prose.
func (c *candidate) isTable() bool {
	full := count(c.rows, func(row []band) bool { return filledColumns(row) > 1 })
	withValues := count(c.body, band.hasValues)
	hasHeader := len(c.header) > 0
	// The fewer rows have several cells, the more other signs of a table are needed.
	isWide := len(c.columns) > 2
	isLongEnough := full >= 3 ||
		full == 2 && (hasHeader || withValues >= 2 && isWide) ||
		full == 1 && hasHeader && withValues > 0 && isWide
	if len(c.columns) < 2 || !isLongEnough || len(c.rows) > 2*full+2 {
		return false
	}
	if !c.isAligned() || c.isFormula() || c.isDrawing() || c.isContents() {
		return false
	}
	hasNamedValues := hasHeader && withValues > 0 && len(c.header[len(c.header)-1].cells) > 1
	return hasNamedValues || !c.isList() && !c.isRunningText()
}

func (c *candidate) isDrawing() bool {
	var pieces []Line
	for _, b := range slices.Concat(c.header, c.body) {
		for _, cell := range b.cells {
			pieces = append(pieces, cell.Line)
		}
	}
	return isDrawing(pieces, len(pieces), (len(c.rows)+min(len(c.header), 1))*len(c.columns))
}

// isDrawing is true of the labels in a graph, which have few words and leave many cells empty.
func isDrawing(pieces []Line, filled, cells int) bool {
	words := count(pieces, func(piece Line) bool { return isWordy(piece.Text) })
	figures := count(pieces, func(piece Line) bool { return chars.IsFigure(piece.Text) })
	isFull := 10*filled >= 9*cells && 2*figures > len(pieces)
	return !isFull && (words < 2 || 10*words < len(pieces) && 2*filled < cells)
}

// isRestOf reports whether a few rows, too few to be a table by themselves, are the end of another one.
func (c *candidate) isRestOf(previous *table) bool {
	if previous == nil || len(c.header) > 0 || len(c.columns) < min(3, len(previous.columns)) {
		return false
	}
	// The page before may have had no value in one of the columns.
	unmatched := count(c.columns, func(column Box) bool {
		first, last := previous.columns.under(column)
		return first != last
	})
	if slices.ContainsFunc(c.body, band.hasValues) {
		return unmatched <= len(c.columns)/4
	}
	// Words could as well be the page's header, so they must start exactly where the columns do.
	return len(c.columns) > 2 && slices.EqualFunc(c.columns, previous.columns, func(a, b Box) bool {
		return near(a.Left, b.Left, 0.5)
	})
}

// isAligned reports whether most cells share an edge or their centre with a neighbour in their column.
// The labels of a drawing and the wide spaces of justified text do not.
func (c *candidate) isAligned() bool {
	aligned, all := 0, 0
	for index := 1; index < len(c.columns); index++ {
		cells := c.column(index)
		for i, cell := range cells {
			slack := 0.12 * cell.Size
			if isValue(cell.Text) || cell.Estimated {
				// A bracket, a per cent sign or a decimal part hangs over the edge.
				slack = 1.3 * cell.Size
			}
			matches := count(cells[max(0, i-3):min(len(cells), i+4)], func(other fragment) bool {
				return near(cell.Left, other.Left, slack) || near(cell.Right, other.Right, slack) ||
					near(cell.centre(), other.centre(), slack)
			})
			all++
			if matches > 1 || len(cells) == 1 && len(c.header) > 0 && isValue(cell.Text) {
				aligned++
			}
		}
	}
	return 10*aligned >= 7*all
}

// isFormula is true of equations that are set under each other, and of matrices.
func (c *candidate) isFormula() bool {
	formulas, all := 0, 0
	for _, b := range slices.Concat(c.header, c.body) {
		all += len(b.cells)
		formulas += count(b.cells, func(cell fragment) bool {
			return cell.Math && !isValue(cell.Text) || strings.Contains(cell.Text, "=")
		})
	}
	return 3*formulas > all
}

// isList is true of items with their numbers, of notes with their marks, and of labels with what is filled in.
func (c *candidate) isList() bool {
	isLabel := func(cell fragment) bool { return endsWithAny(cell.Text, ":") }
	isMark := func(cell fragment) bool { return isMarker(cell.Text) }
	isItem := func(cell fragment) bool {
		first, _, _ := strings.Cut(cell.Text, " ")
		return first == EmptyBox || first == CheckedBox || isBullet(first)
	}
	others := 0
	for index := range c.columns {
		cells := c.column(index)
		isLast := index == len(c.columns)-1
		isLeading := index == 0 && 2*count(cells, isLabel) > len(cells) && len(c.columns) <= 4
		hasMarks := !isLast && 4*count(cells, isMark) >= 3*len(cells)
		hasHeader := len(c.header) > 0
		if isLeading && !hasHeader {
			return true
		}
		if hasHeader || !hasMarks && !every(cells, isItem) {
			others++
		}
	}
	return others < 2
}

// isContents is true of a table of contents: titles with page numbers that hardly ever decrease.
func (c *candidate) isContents() bool {
	titled := count(c.body, func(b band) bool { return slices.ContainsFunc(b.cells, fragment.isWordy) })
	if 2*titled < len(c.body) || c.hasNamedFigures() {
		return false
	}
	isFigures := func(cell fragment) bool { return isAmount(cell.Text) && !isMarker(cell.Text) }
	for index := 1; index < len(c.columns)-1; index++ {
		cells := c.column(index)
		if 2*count(cells, isFigures) > len(cells) {
			return false
		}
	}
	const firstYear = 1900
	numbers := c.column(len(c.columns) - 1)
	rising, before := 0, 0
	for _, cell := range numbers {
		page, err := strconv.Atoi(cell.Text)
		if err == nil && page >= before && page < firstYear || isRoman(cell.Text) {
			rising++
		}
		before = page
	}
	return 10*rising >= 8*len(numbers)
}

// wordsForPage stand above the numbers of a contents page, as [letters] spells them.
var wordsForPage = []string{"page", "pageno", "pagenumber", "seite", "página", "pagina", "sida", "side", "strona"}

// hasNamedFigures reports whether the header gives the last column a real name, which shows that its numbers are not
// pages. Neither "Page" nor the Roman numeral of a preface counts as a name.
func (c *candidate) hasNamedFigures() bool {
	names := c.names()
	isName := func(name string) bool { return !isRoman(name) && !slices.Contains(wordsForPage, letters(name)) }
	leaders := count(c.body, func(b band) bool {
		return slices.ContainsFunc(b.cells, func(cell fragment) bool { return cell.hadLeader })
	})
	return count(names, isName) > 1 && isName(names[len(names)-1]) && 2*leaders < len(c.rows)
}

func isRoman(text string) bool { return strings.Trim(text, "ivx") == "" }

// isRunningText is true if the first column goes on from line to line, as in a page of several columns.
func (c *candidate) isRunningText() bool {
	if len(c.header) > 0 && c.header[len(c.header)-1].hasStub() && len(c.header[len(c.header)-1].cells) > 1 {
		return false
	}
	cells := c.column(0)
	runOn := count(cells, func(cell fragment) bool { return mayRunOn(cell.Text) && len(cell.words) > 3 })
	if 5*runOn > 2*len(cells) && 2*len(c.rows) > len(c.body) {
		return true
	}
	// Verse, and prose in a language with many capitals, is long in every column.
	for index := range c.columns {
		cells := c.column(index)
		if 4*count(cells, func(cell fragment) bool { return len(cell.Text) > 30 }) <= 3*len(cells) {
			return false
		}
	}
	return true
}
