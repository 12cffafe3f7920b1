package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/anole/anole/plugins/internal/chars"
)

// Ascent is the share of a word's height that lies above its baseline. Fonts claim very different shares,
// so a word is given the same box in all of them.
const Ascent = 0.8

// Style is what text looks like.
type Style struct {
	// Size is the type size in points.
	Size         float32
	Bold, Italic bool
	// Math says that the font is one for formulas.
	Math bool
	// Estimated says that the size and the baseline are guesses, as they are after OCR.
	Estimated bool
}

// Spacing is the white space that a file has, or implies, before a glyph.
type Spacing uint8

// The kinds of spacing, from the least.
const (
	NoSpace Spacing = iota
	// Gap is room between two glyphs, in which no space is drawn.
	Gap
	Space
	LineEnd
)

// Glyph is a character on a page.
type Glyph struct {
	Box
	Style
	Rune     rune
	Baseline float32
	Before   Spacing
	// Rotated says that the glyph does not run in the same direction as most of the page.
	Rotated bool
	struck  bool
}

// Word is text without a space, all in one style and on one baseline.
type Word struct {
	Box
	Style
	Text     string
	Baseline float32
	// Attached says that no space comes before it, as in the 2 of m².
	Attached bool
	before   Spacing
	// rotated words have no baseline, so only their spacing tells where their lines end.
	rotated bool
	struck  bool
	// isEntered says that it is the value of a form field.
	isEntered bool
	// isLabelled says that the value has been moved to a label above or below its field.
	isLabelled bool
}

// Words makes words of glyphs, which must be in the order of drawing, and which it modifies. The boxes in struckOut are
// where annotations have struck text out.
func Words(glyphs []Glyph, rules, struckOut []Box) []Word {
	for i := range glyphs {
		glyphs[i].fitToBaseline()
	}
	reorderLigatures(glyphs)
	glyphs = joinAccents(glyphs)
	drawn := rulingOf(rules)
	strike(glyphs, drawn, struckOut)
	words := make([]Word, 0, len(glyphs)/4)
	for start := 0; start < len(glyphs); {
		end := start + 1
		for end < len(glyphs) && continuesWord(&glyphs[end-1], &glyphs[end]) {
			end++
		}
		word := wordOf(glyphs[start:end])
		word.Attached = start > 0 && isAttached(&glyphs[start-1], &glyphs[start])
		if word.Text != "" {
			words = append(words, word)
		}
		start = end
	}
	return joinFractions(words, drawn)
}

func (g *Glyph) fitToBaseline() {
	if g.Size <= 0 {
		g.Size = max(g.Height(), 1)
	}
	// In vertical writing the glyphs are upright, and leave the baseline of their run.
	if unicode.In(g.Rune, unicode.Han, unicode.Hiragana, unicode.Katakana) && !near(g.middle(), g.Baseline, g.Size) {
		g.Rotated = true
	}
	if !g.Rotated {
		g.Top = g.Baseline - Ascent*g.Size
		g.Bottom = g.Top + g.Size
	}
}

func continuesWord(before, g *Glyph) bool {
	if g.Before != NoSpace || g.struck != before.struck {
		return false
	}
	if g.Rotated || before.Rotated {
		return true
	}
	isLevel := near(g.Baseline, before.Baseline, 0.06*g.Size) && near(g.Size, before.Size, 0.06*g.Size)
	return isLevel && gap(before.Box, g.Box) < 0.7*g.Size
}

// isAttached corrects PDFium, which sees a new line or a space in many a change of baseline.
func isAttached(before, g *Glyph) bool {
	size := max(before.Size, g.Size)
	distance := gap(before.Box, g.Box)
	switch {
	case g.Rotated || before.Rotated:
		return g.Before == NoSpace
	case verticalGap(before.Box, g.Box) > 0.15*size:
		return false
	case g.Before == NoSpace:
		return distance < 0.7*size
	case g.Before == LineEnd:
		return distance < 0.15*size
	}
	return distance < 0.1*size && !near(g.Baseline, before.Baseline, 0.06*size)
}

func wordOf(glyphs []Glyph) Word {
	first := &glyphs[0]
	word := Word{Box: first.Box, Style: first.Style, Baseline: first.Baseline, struck: first.struck}
	word.before = first.Before
	var text strings.Builder
	text.Grow(len(glyphs))
	for i := range glyphs {
		g := &glyphs[i]
		word.Box = word.Union(g.Box)
		word.rotated = word.rotated || g.Rotated
		// A bracket or a full stop is often set in another face than its word.
		if i > 0 && unicode.IsLetter(g.Rune) && !unicode.IsLetter(glyphs[i-1].Rune) {
			word.Style = g.Style
		}
		text.WriteRune(g.Rune)
	}
	word.Text = normalizeGlyphs(text.String())
	return word
}

// reorderLigatures undoes a fault in right-to-left text. PDFium reverses such a line letter by letter, and so also
// reverses the letters of a ligature, which were already in order.
func reorderLigatures(glyphs []Glyph) {
	for start := 0; start < len(glyphs); {
		first := glyphs[start]
		end := start + 1
		for isRightToLeft(first.Rune) && first.Width() > 0 && end < len(glyphs) && glyphs[end].Box == first.Box &&
			isRightToLeft(glyphs[end].Rune) {
			end++
		}
		if end > start+1 {
			slices.Reverse(glyphs[start:end])
			glyphs[end-1].Before = NoSpace
			glyphs[start].Before = first.Before
		}
		start = end
	}
}

// normalizeGlyphs undoes what is only typography: ligatures, Arabic letter forms and the italics of formulas.
func normalizeGlyphs(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r >= 0x300 }) {
		return text
	}
	var out strings.Builder
	var before rune
	for i, r := range text {
		isPrivate := r >= 0xe000 && r <= 0xf8ff
		isPresentationForm := r >= 0xfb00 && r <= 0xfeff
		isMathLetter := r >= 0x1d400 && r <= 0x1d7ff || r == 'ℎ'
		_, width := utf8.DecodeRuneInString(text[i:])
		next := chars.First(text[i+width:])
		switch {
		case isPrivate && unicode.IsDigit(before) && unicode.IsDigit(next):
			// Without a mark in the place of an unknown sign, two figures would read as one.
			out.WriteRune(unicode.ReplacementChar)
		case r < ' ' || isPrivate || r >= 0xfffd && r <= 0xffff:
			// This is a font's private bullet, or no character.
		case isPresentationForm || isMathLetter:
			out.WriteString(norm.NFKC.String(string(r)))
		case isRightToLeft(r) && before < unicode.MaxASCII && unicode.IsLetter(before):
			// The space is lost where the direction turns.
			out.WriteString(" " + string(r))
		default:
			out.WriteRune(r)
		}
		before = r
	}
	return norm.NFC.String(out.String())
}
