// Package layout makes running text, headings and tables of the glyphs that are placed on a PDF's pages. Its three
// steps are [Words], [Arrange] for each page, and [Write] for the whole document.
//
// Glyphs make words, and words make pieces: stretches of a line without a wide space. Pieces that line up make tables,
// and the others make lines. Headings, running headers and hyphenated words are then judged over the whole document.
//
// A table with a line around every cell is found from those lines, in grid.go and grid_cells.go. Any other is found
// from the alignment of its text, in aligned.go, and lookalikes.go tells it from a list or a contents page.
//
// Three terms recur. A rule is a straight line that is drawn on the page. A gutter is the space between two columns.
// The stub is a table's first column, which names its rows. Most distances are in multiples of the type size.
package layout

import (
	"strings"
)

// Content is what is on a page.
type Content struct {
	// Words are in the order of drawing.
	Words []Word
	// Rules are horizontal and vertical lines.
	Rules []Box
	// StruckOut is where comments have struck text out.
	StruckOut []Box
	Fields    []Field
	Comments  []Comment
	Links     []Link
}

// Line is words that run on from each other, or a whole table. Its size and baseline are those of most of its
// text, and it is bold or italic only if nearly all of it is.
type Line struct {
	Box
	Style
	Text     string
	Baseline float32
	table    *table
	// level is that of a heading, from 1, or 0 for other text.
	level int
	// isSpread says that it has a wide space.
	isSpread bool
	rotated  bool
	// words are held only while the page is arranged. order is the line's position in the order of drawing.
	words []Word
	order int
}

// Page is lines in the order of reading, and what has been added to them.
type Page struct {
	lines     []Line
	comments  []Comment
	links     []Link
	hasFields bool
}

// HasAdditions reports whether someone has filled in the page or commented on it.
func (p Page) HasAdditions() bool { return p.hasFields || len(p.comments) > 0 }

// Arrange makes a page of its content. A table of the previous page may go on in it.
func Arrange(content Content, previous Page) Page {
	page := Page{comments: content.Comments, links: content.Links, hasFields: len(content.Fields) > 0}
	for i, comment := range page.comments {
		page.comments[i].quote = textIn(comment.Marked, content.Words)
		page.comments[i].Marked = nil
	}
	for i, link := range page.links {
		page.links[i].text = textIn([]Box{link.Box}, content.Words)
	}
	drawn := rulingOf(content.Rules)
	pieces := reattachScripts(piecesOf(placeFields(content.Words, content.Fields), drawn))
	for i := range pieces {
		pieces[i].order = i
	}
	pieces = inColumns(withGridTables(pieces, drawn), 0)
	for _, flow := range flowsOf(pieces) {
		page.lines = append(page.lines, linesOf(withAlignedTables(flow, drawn, previous.lastTable()))...)
	}
	return page
}

// linesOf joins the pieces that still stand side by side once the tables are found, and drops their words to free
// memory.
func linesOf(pieces []Line) (lines []Line) {
	const longestLine = 2000
	for _, piece := range pieces {
		isEntered := len(piece.words) > 0 && piece.words[0].needsColon()
		piece.words = nil
		if len(lines) == 0 {
			lines = append(lines, piece)
			continue
		}
		line := &lines[len(lines)-1]
		if line.table != nil || piece.table != nil || line.rotated != piece.rotated || !line.beside(piece.Box) ||
			len(line.Text) > longestLine {
			lines = append(lines, piece)
			continue
		}
		separator := " "
		if isEntered && endsInLetter(line.Text) {
			separator = ": "
		}
		joined := *line
		if len(piece.Text) > len(line.Text) {
			joined = piece
		}
		isNumbered := len(line.Text) <= len("Appendix 10.")
		joined.isSpread = line.isSpread || !isNumbered && gap(line.Box, piece.Box) > 2*joined.Size
		joined.Bold = line.Bold && piece.Bold
		joined.Italic = line.Italic && piece.Italic
		joined.Text = line.Text + separator + piece.Text
		joined.Left = min(line.Left, piece.Left)
		joined.Right = max(line.Right, piece.Right)
		*line = joined
	}
	return lines
}

func textOf(lines []Line) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return strings.Join(texts, "\n")
}
