// Package layout makes running text of the words that are placed on a PDF's pages.
package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Box is in points. Its Top is less than its Bottom.
type Box struct{ Left, Right, Top, Bottom float32 }

func (b Box) height() float32 { return b.Bottom - b.Top }
func (b Box) width() float32  { return b.Right - b.Left }

// beside reports whether two boxes are on one line.
func (b Box) beside(o Box) bool {
	return min(b.Bottom, o.Bottom)-max(b.Top, o.Top) > 0.4*min(b.height(), o.height())
}

// Word is text without a space. NewLine says that the file starts a line with it.
type Word struct {
	Box
	Text    string
	NewLine bool
}

// Line is words that run on from each other. Its height is that of its longest word.
type Line struct {
	Box
	Text string
}

// Page is lines in the order of reading.
type Page []Line

// Arrange makes a page of words, given in the order in which they are drawn.
func Arrange(words []Word) Page {
	var pieces []Line
	for len(words) > 0 {
		n := 1
		for n < len(words) && !words[n].NewLine && gap(words[n-1].Box, words[n].Box) < 0.9*words[n].height() {
			n++
		}
		pieces, words = append(pieces, join(words[:n])), words[n:]
	}
	var page Page
	for _, piece := range inColumns(pieces, 0) {
		// What is left side by side is a table's row, or a line with a wide space.
		if last := len(page) - 1; last >= 0 && page[last].beside(piece.Box) && len(page[last].Text) < 2000 {
			l := &page[last]
			if len(piece.Text) > len(l.Text) {
				l.Top, l.Bottom = piece.Top, piece.Bottom
			}
			l.Text, l.Left, l.Right = l.Text+" "+piece.Text, min(l.Left, piece.Left), max(l.Right, piece.Right)
		} else {
			page = append(page, piece)
		}
	}
	return page
}

func gap(a, b Box) float32 { return max(b.Left-a.Right, a.Left-b.Right) }

func join(words []Word) Line {
	l := Line{Box: slices.MaxFunc(words, func(a, b Word) int { return len(a.Text) - len(b.Text) }).Box}
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i], l.Left, l.Right = w.Text, min(l.Left, w.Left), max(l.Right, w.Right)
	}
	l.Text = plain(strings.Join(texts, " "))
	return l
}

// accents are drawn as characters of their own, before their letter, by older TeX fonts.
var accents = map[rune]rune{'¨': '\u0308', '´': '\u0301', 'ˆ': '\u0302', '˜': '\u0303', 'ˇ': '\u030c', '˚': '\u030a'}

// plain undoes what is only typography: ligatures, Arabic letter forms and loose accents.
func plain(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool {
		return r >= 0xe000 || r < ' ' || IsRightToLeft(r) || r >= utf8.RuneSelf && accents[r] != 0
	}) {
		return text
	}
	var out strings.Builder
	runes := []rune(text)
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case r < ' ' || r >= 0xe000 && r <= 0xf8ff || r >= 0xfffd && r <= 0xffff: // a font's private bullet, or no character
		case r >= 0xfb00 && r <= 0xfeff:
			out.WriteString(norm.NFKC.String(string(r)))
		case accents[r] != 0 && i+1 < len(runes) && strings.ContainsRune("aeiouncszrAEIOUNCSZR", runes[i+1]):
			out.WriteString(norm.NFC.String(string(runes[i+1]) + string(accents[r])))
			i++
		case i > 0 && IsRightToLeft(r) && runes[i-1] < utf8.RuneSelf && unicode.IsLetter(runes[i-1]):
			out.WriteString(" " + string(r)) // the space is lost where the direction turns
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
