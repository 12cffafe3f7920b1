package layout

import (
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
)

// strike marks the glyphs that a line is drawn through. An underline lies below the baseline, and a rule
// that crosses text by chance, as a chart's does, is much longer than that text.
func strike(glyphs []Glyph, drawn ruling, struckOut []Box) {
	if len(drawn.horizontals)+len(struckOut) == 0 {
		return
	}
	crossed := map[Box][]int{}
	for i := range glyphs {
		g := &glyphs[i]
		g.struck = slices.ContainsFunc(struckOut, func(area Box) bool { return area.holds(g.Box) })
		for _, rule := range drawn.horizontalsBetween(g.Baseline-0.48*g.Size, g.Baseline-0.14*g.Size) {
			if !g.Rotated && rule.Left < g.centre() && g.centre() < rule.Right && rule.Height() < 0.25*g.Size {
				crossed[rule] = append(crossed[rule], i)
			}
		}
	}
	for rule, indexes := range crossed {
		text := glyphs[indexes[0]].Box
		hasWords := false
		for _, i := range indexes {
			text = text.Union(glyphs[i].Box)
			hasWords = hasWords || chars.InWord(glyphs[i].Rune)
		}
		if !hasWords || rule.Width()-text.Width() > max(1.5*text.Height(), 0.15*text.Width()) {
			continue
		}
		for _, i := range indexes {
			glyphs[i].struck = true
		}
	}
}

// joinFractions makes one word, such as (a + b)/2, of the words above and below the bar of a fraction.
func joinFractions(words []Word, drawn ruling) []Word {
	if len(drawn.horizontals) == 0 {
		return words
	}
	joined := make([]Word, 0, len(words))
	for i := 0; i < len(words); {
		fraction, n := fractionAt(words, i, drawn)
		joined = append(joined, fraction)
		i += n
	}
	return joined
}

// fractionAt returns the fraction that starts at a word, and its number of words, or else that one word.
func fractionAt(words []Word, start int, drawn ruling) (Word, int) {
	first := words[start]
	// An underline is nearer to its text than a bar is.
	for _, bar := range drawn.horizontalsBetween(first.Baseline+0.15*first.Size, first.Baseline+0.7*first.Size) {
		above := wordsAlong(bar, words[start:], -1)
		below := wordsAlong(bar, words[start+len(above):], 1)
		if len(above) == 0 || len(below) == 0 {
			continue
		}
		upper := boundsOf(above)
		lower := boundsOf(below)
		slack := 0.35 * first.Size
		isCentred := near(upper.centre(), bar.centre(), slack) && near(lower.centre(), bar.centre(), slack)
		if !isCentred || bar.Width()-max(upper.Width(), lower.Width()) > 2*slack {
			continue
		}
		// A sum under a column of figures looks the same, but no text goes on at the level of its bar.
		end := start + len(above) + len(below)
		for _, at := range []int{start - 1, end} {
			if at >= 0 && at < len(words) && isLevelWith(bar, words[at]) {
				fraction := words[at]
				fraction.Left = bar.Left
				fraction.Right = bar.Right
				fraction.Text = operand(above) + "/" + operand(below)
				fraction.Attached = false
				fraction.struck = false
				return fraction, end - start
			}
		}
	}
	return first, 1
}

// wordsAlong returns the first words, as long as they are just above a bar (side -1) or just below it (side 1).
func wordsAlong(bar Box, words []Word, side float32) []Word {
	const longest = 40
	for i, word := range words {
		distance := side * (word.middle() - bar.middle())
		isAlong := word.Left > bar.Left-1 && word.Right < bar.Right+1 && distance > 0 && distance < 2*word.Size
		if !isAlong || word.rotated || i == longest {
			return words[:i]
		}
	}
	return words
}

func isLevelWith(bar Box, word Word) bool {
	isOutside := gap(bar, word.Box) > -1 && gap(bar, word.Box) < word.Size
	return isOutside && near(word.Baseline-bar.middle(), 0.27*word.Size, 0.13*word.Size)
}

func operand(words []Word) string {
	text := textOfWords(words)
	if strings.ContainsAny(text, " +-−/·×") {
		return "(" + text + ")"
	}
	return text
}
