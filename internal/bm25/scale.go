package bm25

import (
	"math"

	"github.com/anole/anole/internal/analysis"
)

// scaleOf returns [Query.Scale]. A chunk's share of a query says how well it answers only if the query is an
// ordinary question. Any chunk with "time" holds all of "what is the time", and no chunk holds much of a paragraph.
func scaleOf(parsed analysis.Query, matches []match) float64 {
	if isVague(parsed) {
		return vagueScale
	}
	var sum, squares, unspaced float64
	for _, m := range matches {
		sum += m.maxScore
		squares += m.maxScore * m.maxScore
		if m.typed.Kind == analysis.Character || m.typed.Kind == analysis.Pair {
			unspaced += m.maxScore
		}
	}
	// One identifier can give many terms, such as its parts, and yet is not a long query.
	if sum == 0 || parsed.Single {
		return 1
	}
	// This is the number of terms if all weigh the same, and less if a few outweigh the rest.
	terms := sum * sum / squares
	// Where there are no spaces, one word gives several characters and pairs.
	terms /= 1 + (termsPerUnspacedWord-1)*unspaced/sum
	return math.Pow(max(1, terms/questionTerms), lengthPower)
}

// isVague reports whether a query is a sentence of nothing but stop words and everyday words. Without stop words, as
// in "time" or "first day", such words are meant as keywords, and so they are in quotes.
func isVague(parsed analysis.Query) bool {
	if parsed.Language == nil || len(parsed.Phrases) > 0 {
		return false
	}
	words := 0
	for _, t := range parsed.Terms {
		if !parsed.Language.IsCommon(t.Text) {
			return false
		}
		words += 1 + t.Repeats
	}
	return words < parsed.Unquoted
}
