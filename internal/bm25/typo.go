package bm25

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/anole/anole/internal/analysis"
)

// correct finds the most common of the words nearest to a misspelt one. It
// returns no edits if there is none. Whole words are compared and not stems,
// because a typo in its ending keeps a word from being stemmed.
func correct(v Vocabulary, word string) (term Term, edits int) {
	letters := utf8.RuneCountInString(word)
	if letters < oneEditFrom || !analysis.IsPlain(word) {
		return term, 0
	}
	allowed := 1
	if letters >= twoEditsFrom {
		allowed = 2
	}

	counts := map[string]uint64{}
	distances := map[string]int{}
	v.Near(word, allowed, func(near string, edits int, count uint64) {
		counts[near] += count
		distances[near] = edits
	})
	nearestFirst := func(x, y string) int {
		return cmp.Or(distances[x]-distances[y], cmp.Compare(counts[y], counts[x]), cmp.Compare(x, y))
	}
	for _, near := range slices.SortedFunc(maps.Keys(counts), nearestFirst) {
		// The vocabulary also has words that only deleted chunks hold.
		term := lookUp(v, near)
		if term.Count > 0 {
			return term, distances[near]
		}
	}
	return term, 0
}

// Edits returns how far near is from word, and whether that is allowed. A word two edits
// away must have the same first letter, which spares many a far-fetched correction.
func Edits(word []rune, near []byte, allowed int) (int, bool) {
	first, _ := utf8.DecodeRune(near)
	if first != word[0] {
		allowed = 1
	}
	edits := distance(word, near, allowed)
	return edits, edits <= allowed
}

// distance counts the edits between two words, or returns more than limit. An
// edit adds, drops or changes a letter, or swaps two neighbours. It tries each
// at the first difference, which for a limit of two is less work than a table.
func distance(a []rune, b []byte, limit int) int {
	for len(a) > 0 && len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		if r == a[0] {
			a, b = a[1:], b[size:]
			continue
		}
		if limit == 0 {
			return 1
		}
		rest := b[size:]
		dropped := distance(a[1:], b, limit-1)
		added := distance(a, rest, limit-1)
		changed := distance(a[1:], rest, limit-1)
		least := min(dropped, added, changed)
		next, nextSize := utf8.DecodeRune(rest)
		if len(a) > 1 && r == a[1] && next == a[0] {
			swapped := distance(a[2:], rest[nextSize:], limit-1)
			least = min(least, swapped)
		}
		return 1 + least
	}
	return len(a) + utf8.RuneCount(b)
}
