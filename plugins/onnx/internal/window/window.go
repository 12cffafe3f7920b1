// Package window cuts a text that is too long for a model into pieces that fit.
package window

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/anole/anole/plugins/onnx/internal/tokenizer"
	"github.com/anole/anole/sdk"
)

// Window is a stretch of a text and its tokens.
type Window struct {
	sdk.Range
	Tokens []tokenizer.Token
}

// Split returns windows of about equal length and at most limit tokens, which
// cover all of the text but the white space between them. There is always one,
// even without tokens. Limit must exceed the tokens of any one character.
func Split(text string, tokens []tokenizer.Token, limit int) []Window {
	var windows []Window
	start := 0
	for len(tokens) > limit {
		n := cut(text, tokens, limit)
		next := tokens[n].Start
		end := len(strings.TrimRightFunc(text[:next], unicode.IsSpace))
		windows = append(windows, Window{sdk.Range{Start: start, End: end}, tokens[:n]})
		start = next
		tokens = tokens[n:]
	}
	return append(windows, Window{sdk.Range{Start: start, End: len(text)}, tokens})
}

// cut returns how many tokens the next window takes: the strongest boundary
// near an equal share of what is left.
func cut(text string, tokens []tokenizer.Token, limit int) int {
	// Windows are planned a tenth short of the limit, which leaves room to move a cut to a better boundary.
	planned := limit - limit/10
	share := len(tokens) / ((len(tokens) + planned - 1) / planned)
	near := share - share/4

	// The search goes below near only while it has found nothing better than the inside of a word.
	best := share
	strongest := insideCharacter
	for n := min(limit, share+share/4); n > 0 && (n >= near || strongest <= insideWord); n-- {
		b := boundaryBetween(text, tokens[n-1], tokens[n])
		if b > strongest || b == strongest && abs(n-share) < abs(best-share) {
			best = n
			strongest = b
		}
	}
	return best
}

func abs(n int) int { return max(n, -n) }

// boundary ranks the places to cut, from the worst.
type boundary int

const (
	insideCharacter boundary = iota
	insideWord
	// touching is a boundary without a space: beside punctuation, or between Chinese characters.
	touching
	space
	line
	sentence
	paragraph
)

func boundaryBetween(text string, before, after tokenizer.Token) boundary {
	if before.End > after.Start {
		return insideCharacter
	}
	if after.Joined {
		return insideWord
	}
	gap := text[before.End:after.Start]
	lines := strings.Count(gap, "\n")
	spaced := strings.ContainsFunc(gap, unicode.IsSpace)
	// A sentence may end inside a few quotes, brackets or emphasis marks.
	tail := strings.TrimRight(text[max(0, before.End-16):before.End], closers)
	last, _ := utf8.DecodeLastRuneInString(tail)
	next, _ := utf8.DecodeRuneInString(text[after.Start:])
	switch {
	case lines > 1:
		return paragraph
	case spaced && strings.ContainsRune(".!?…।؟", last) && !unicode.IsLower(next),
		strings.ContainsRune("。！？", last) && !strings.ContainsRune(closers, next):
		return sentence
	case lines == 1:
		return line
	case spaced:
		return space
	}
	return touching
}

const closers = `"')]*_”’»」』）`
