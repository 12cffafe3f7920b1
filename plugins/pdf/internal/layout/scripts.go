package layout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/inline"
)

// These bound the size of a superscript or a subscript, as a share of the size of its line. Text that is smaller still
// is no script, but ordinary text beside a large initial.
const (
	smallestScript = 0.42
	largestScript  = 0.93
)

// textOfWords writes words of one line, with their superscripts, subscripts and strike-outs.
func textOfWords(words []Word) string {
	if len(words) == 1 && !words[0].struck {
		return words[0].Text
	}
	var text inline.Builder
	var before inline.Style
	// base is the latest word on the line itself. A footnote starts with a raised mark, so that may be a later one.
	base := &words[0]
	for i := 1; i < min(len(words), 3); i++ {
		if positionOf(&words[0], &words[i]) == inline.Raised {
			base = &words[i]
		}
	}
	for i := range words {
		word := &words[i]
		style := inline.Style{Position: positionOf(word, base), Struck: word.struck}
		if style.Position == inline.Baseline {
			base = word
		}
		// Without a space, the a of x^n a would seem to be raised too.
		endsScript := before.Position != inline.Baseline && style.Position == inline.Baseline &&
			endsInLetter(words[i-1].Text) && strings.IndexFunc(word.Text, chars.InWord) == 0
		switch {
		case i == 0 || word.Attached && !endsScript:
		case style == before:
			text.Write(" ", style)
		default:
			text.Write(" ", inline.Style{Struck: style.Struck && before.Struck})
		}
		text.Write(word.Text, style)
		before = style
	}
	return text.String()
}

// positionOf returns whether a word is raised or lowered, compared with a base word that is on the line.
func positionOf(word, base *Word) inline.Position {
	if word.rotated || base.rotated || word.Estimated || word.isEntered || base.isEntered {
		return inline.Baseline
	}
	followsSign := word.Left > base.Right && !strings.ContainsFunc(base.Text, chars.InWord)
	if followsSign && !word.Attached && len(word.Text) > 3 {
		// This is the text after a large bullet or check box.
		return inline.Baseline
	}
	rise := (base.Baseline - word.Baseline) / base.Size
	scale := word.Size / base.Size
	isSmaller := scale > smallestScript && scale < largestScript
	// Some programs shift text and leave its size.
	isFullSize := near(scale, 1, 1-largestScript) && word.Attached && len(word.Text) <= 4 && !base.Math && !word.Math
	switch {
	case isSmaller && rise > 0.12 && rise < 0.8, isFullSize && rise > 0.25 && rise < 0.7:
		return inline.Raised
	case isSmaller && rise < -0.07 && rise > -0.6,
		isFullSize && rise < -0.15 && rise > -0.5 && chars.IsFigure(word.Text):
		return inline.Lowered
	}
	return inline.Baseline
}

// reattachScripts puts superscripts back into their lines where a program has drawn them after the rest,
// as browsers do with text that a style sheet has shifted.
func reattachScripts(pieces []Line) []Line {
	const longestScript = 12
	downwards := make([]*Line, len(pieces))
	for i := range pieces {
		downwards[i] = &pieces[i]
	}
	slices.SortFunc(downwards, func(a, b *Line) int { return cmp.Compare(a.Baseline, b.Baseline) })
	baselines := make([]float32, len(pieces))
	for i, piece := range downwards {
		baselines[i] = piece.Baseline
	}
	for _, script := range downwards {
		if len(script.Text) > longestScript || script.rotated {
			continue
		}
		from, _ := slices.BinarySearch(baselines, script.Baseline-script.Size)
		to, _ := slices.BinarySearch(baselines, script.Baseline+script.Size)
		for _, host := range downwards[from:min(to, from+maxColumns)] {
			if host.words != nil && isScriptOf(script, host) {
				*host = withScript(*host, *script)
				script.words = nil
				break
			}
		}
	}
	return slices.DeleteFunc(pieces, func(piece Line) bool { return piece.words == nil })
}

func isScriptOf(script, host *Line) bool {
	isShifted := !near(script.Baseline, host.Baseline, 0.07*host.Size) && script.beside(host.Box)
	isSmaller := script.Size < largestScript*host.Size && script.Size > smallestScript*host.Size
	if !isShifted || !isSmaller || host.rotated || gap(script.Box, host.Box) > 0.4*host.Size {
		return false
	}
	isInTheWay := func(word Word) bool { return overlap(word.Box, script.Box) > 0.3*script.Size }
	return !slices.ContainsFunc(host.words, isInTheWay)
}

func withScript(host, script Line) Line {
	at := count(host.words, func(word Word) bool { return word.centre() < script.centre() })
	words := slices.Concat(host.words[:at], script.words, host.words[at:])
	for _, i := range []int{at, at + len(script.words)} {
		if i > 0 && i < len(words) {
			words[i].Attached = gap(words[i-1].Box, words[i].Box) < 0.15*host.Size
		}
	}
	return pieceOf(words)
}
