package layout

import (
	"unicode/utf8"
)

// wideSpace is the width, in type sizes, of a space that always ends a piece.
const wideSpace = 0.9

// A pieceCutter finds where pieces end.
type pieceCutter struct {
	drawn ruling
	// usualSpace is the width of a space between words, in type sizes.
	usualSpace float32
	// drawsSpaces says that the page draws a glyph for each space, so that a gap without one is more than a space.
	drawsSpaces bool
}

// piecesOf cuts words at the ends of lines, and wherever a table's cell might end.
func piecesOf(words []Word, drawn ruling) (pieces []Line) {
	var spaces []float32
	gaps := 0
	for i := 1; i < len(words); i++ {
		width := spaceBefore(words, i)
		if width > 0 && width < wideSpace {
			spaces = append(spaces, width)
			if words[i].before == Gap {
				gaps++
			}
		}
	}
	c := pieceCutter{drawn: drawn, usualSpace: median(spaces), drawsSpaces: 3*gaps < len(spaces)}
	for len(words) > 0 {
		n := 1
		for n < len(words) && c.continuesPiece(words, n) {
			n++
		}
		pieces = append(pieces, pieceOf(words[:n:n]))
		words = words[n:]
	}
	return pieces
}

// spaceBefore returns the width of the space before a word, in type sizes, or 0 if there is none.
func spaceBefore(words []Word, at int) float32 {
	if at < 1 || at >= len(words) || words[at].Attached || !words[at].beside(words[at-1].Box) {
		return 0
	}
	return gap(words[at-1].Box, words[at].Box) / max(words[at-1].Size, words[at].Size)
}

// isNarrowGutter reports whether the space before a word is more than those of its line. In justified text
// all of them are wide, and some typists put two after a sentence.
func (c pieceCutter) isNarrowGutter(words []Word, at int) bool {
	width := spaceBefore(words, at)
	if width < 0.2 || words[at].Math || words[at-1].Math || endsWithAny(words[at-1].Text, ".,:;?!") {
		return false
	}
	isEven := near(spaceBefore(words, at-1), width, 0.02) || near(spaceBefore(words, at+1), width, 0.02)
	if c.drawsSpaces && words[at].before == Gap && width > 1.2*c.usualSpace {
		return !isEven || !mayRunOn(words[at].Text) && !mayRunOn(words[at-1].Text)
	}
	return width > max(0.55, 2*c.usualSpace) && !isEven
}

// continuesPiece reports whether the word at an index runs on from those before it.
func (c pieceCutter) continuesPiece(words []Word, at int) bool {
	before := &words[at-1]
	word := &words[at]
	if before.rotated || word.rotated {
		return before.rotated == word.rotated && word.before != LineEnd
	}
	// A subscript may follow a superscript, so the word before that counts too.
	if !word.beside(before.Box) && (at < 2 || !word.Attached || !word.beside(words[at-2].Box)) {
		return false
	}
	size := max(before.Size, word.Size)
	distance := gap(before.Box, word.Box)
	switch {
	case word.Attached:
		return true
	case distance > wideSpace*size || c.drawn.standsBetween(before.Box, word.Box):
		return false
	case word.needsColon():
		return false
	case near(word.Baseline, before.Baseline, 0.1*size) && c.isNarrowGutter(words, at):
		return false
	case !isAmount(before.Text):
		return true
	case isCurrencySign(word.Text):
		// In "$ 12 $ 14" the sign starts a cell, and in "12 € 14 €" it ends one.
		return word.Text != "$" && word.Text != "£"
	}
	// The groups of one number, as in 12 500, are less than a digit apart.
	digitWidth := before.Width() / float32(utf8.RuneCountInString(before.Text))
	return !isAmount(word.Text) || distance < max(0.5*size, 1.15*digitWidth)
}

// pieceOf joins words. The piece takes its size and baseline from its main word, which is the longest that is neither a
// footnote's mark nor a large initial.
func pieceOf(words []Word) Line {
	main := &words[0]
	var length, bold, italic, math int
	for i := range words {
		word := &words[i]
		isLonger := len(word.Text) > len(main.Text) && word.Size > largestScript*main.Size
		followsMark := word.Size > 1.1*main.Size && len(main.Text) < 8
		followsInitial := len(main.Text) == 1 && word.Size < smallestScript*main.Size
		if isLonger || followsMark || followsInitial {
			main = word
		}
		length += len(word.Text)
		if word.Bold {
			bold += len(word.Text)
		}
		if word.Italic {
			italic += len(word.Text)
		}
		if word.Math {
			math += len(word.Text)
		}
	}
	piece := Line{Box: boundsOf(words), Style: main.Style, Baseline: main.Baseline, rotated: main.rotated, words: words}
	if !piece.rotated {
		piece.Top = main.Top
		piece.Bottom = main.Bottom
	}
	piece.Bold = 10*bold >= 9*length
	piece.Italic = 10*italic >= 9*length
	piece.Math = 3*math > length
	piece.Text = textOfWords(words)
	return piece
}
