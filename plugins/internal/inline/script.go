package inline

import (
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
)

// These are the characters that Unicode can raise and lower, in the same order. It has some letters too,
// but not all, and few fonts or models know them.
var (
	plainFigures   = []rune("0123456789+-−–=()")
	raisedFigures  = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
	loweredFigures = []rune("₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
)

// ordinalEndings are raised by word processors as one types, and mean the same on the line: 1st, 2e.
var ordinalEndings = []string{"st", "nd", "rd", "th", "er", "re", "ème", "ère", "ième"}

// Superscript writes raised text: 10⁶ where Unicode has the characters, and otherwise x^n or e^(ix).
// What cannot be taken for a part of the word before it, such as ® or [1], stays as it is.
func Superscript(text string) string {
	return withinSpaces(text, func(words string) string {
		isBracketed := strings.HasPrefix(words, "[") && strings.HasSuffix(words, "]")
		switch {
		case words == "TM":
			return "™"
		case isBracketed || slices.Contains(ordinalEndings, words):
			return words
		}
		return shift(words, raisedFigures, "^")
	})
}

// Subscript writes lowered text: H₂O where Unicode has the characters, and otherwise x_i or V_(max).
func Subscript(text string) string {
	return withinSpaces(text, func(words string) string { return shift(words, loweredFigures, "_") })
}

func shift(text string, figures []rune, sign string) string {
	shifted := []rune(text)
	if !slices.ContainsFunc(shifted, chars.InWord) && !strings.ContainsAny(text, "+-−–") {
		return text
	}
	for i, r := range shifted {
		at := slices.Index(plainFigures, r)
		switch {
		case at >= 0:
			shifted[i] = figures[at]
		case len(shifted) == 1 || isInParentheses(text):
			return sign + text
		default:
			return sign + "(" + text + ")"
		}
	}
	return string(shifted)
}

// isInParentheses is true of a note's mark such as (a), which needs no second pair.
func isInParentheses(text string) bool {
	return strings.HasPrefix(text, "(") && strings.Index(text, ")") == len(text)-1
}
