package layout

import (
	"slices"
	"unicode"
)

// markOf returns the combining mark for an accent that is drawn as a glyph of its own, as TeX's older fonts
// have them, or 0 for any other character.
func markOf(r rune) rune {
	const (
		accents = "`ˋ´ˊ^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛"
		marks   = "\u0300\u0300\u0301\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c" +
			"\u0327\u0328"
	)
	switch {
	case r == '\u0338' || r == '\u20d7':
		// These are the stroke of ≠ and the arrow of a vector, which TeX draws first too.
		return r
	case r < '^' || r >= 'a' && r <= 'z' || r > '˝':
		return 0
	}
	at := slices.Index([]rune(accents), r)
	if at < 0 {
		return 0
	}
	return []rune(marks)[at]
}

// markBelow returns the combining mark for a full stop or a comma that is drawn under a letter, as in ạ and ș.
func markBelow(g, letter *Glyph) rune {
	if g.Baseline-letter.Baseline < 0.1*letter.Size || g.Size < 0.6*letter.Size || !unicode.IsLetter(letter.Rune) {
		return 0
	}
	switch g.Rune {
	case '.':
		return '\u0323'
	case ',':
		return '\u0326'
	}
	return 0
}

// joinAccents puts each loose accent after the letter that it is drawn over or under, as a combining mark.
// One that stands by itself, as the ` of a command does, stays as it is.
func joinAccents(glyphs []Glyph) []Glyph {
	marks := map[int][]rune{}
	for i := range glyphs {
		g := &glyphs[i]
		if g.Rotated || g.Rune != '.' && g.Rune != ',' && markOf(g.Rune) == 0 {
			continue
		}
		at, mark := letterUnder(glyphs, i)
		if mark == 0 {
			continue
		}
		// Of two accents that come before their letter, the outer one is drawn first.
		marks[at] = slices.Insert(marks[at], 0, mark)
		closeGap(glyphs, i, at)
		g.Rune = 0
	}
	if len(marks) == 0 {
		return glyphs
	}
	joined := make([]Glyph, 0, len(glyphs))
	for i, g := range glyphs {
		if g.Rune == 0 {
			continue
		}
		if len(marks[i]) > 0 {
			g.Rune = withDot(g.Rune)
		}
		joined = append(joined, g)
		g.Before = NoSpace
		for _, mark := range marks[i] {
			g.Rune = mark
			joined = append(joined, g)
		}
	}
	return joined
}

// letterUnder returns the index of the neighbour that an accent belongs to, and the accent's mark, which is 0
// if there is none.
func letterUnder(glyphs []Glyph, accent int) (int, rune) {
	g := &glyphs[accent]
	for _, at := range [...]int{accent + 1, accent - 1, accent + 2, accent - 2} {
		if at < 0 || at >= len(glyphs) {
			continue
		}
		letter := &glyphs[at]
		mark := max(markOf(g.Rune), markBelow(g, letter))
		if mark == 0 || letter.Rune == 0 || markOf(letter.Rune) != 0 || !near(g.Baseline, letter.Baseline, 0.6*g.Size) {
			continue
		}
		isSign := mark == g.Rune
		isOver := overlap(g.Box, letter.Box) > 0.5*min(g.Width(), letter.Width())
		if isOver && (isSign || unicode.IsLetter(letter.Rune)) || isSign && near(g.Left, letter.Left, 0.1*g.Size) {
			return at, mark
		}
	}
	return 0, 0
}

// closeGap removes the spaces that PDFium has guessed from the jumps to an accent and back.
func closeGap(glyphs []Glyph, accent, letter int) {
	if accent+1 == len(glyphs) {
		return
	}
	next := &glyphs[accent+1]
	if letter > accent {
		next.Before = glyphs[accent].Before
	}
	before := accent - 1
	for before >= 0 && glyphs[before].Rune == 0 {
		before--
	}
	if before < 0 || !glyphs[before].beside(next.Box) {
		return
	}
	if gap(glyphs[before].Box, next.Box) < 0.12*next.Size {
		next.Before = NoSpace
	} else {
		next.Before = max(next.Before, Gap)
	}
}

// withDot returns the ordinary letter for an i or a j that has lost its dot to make room for an accent.
func withDot(r rune) rune {
	switch r {
	case 'ı':
		return 'i'
	case 'ȷ':
		return 'j'
	}
	return r
}
