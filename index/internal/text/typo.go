package text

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
func (q *Query) correct(word string) (term queryTerm, edits int) {
	letters := utf8.RuneCountInString(word)
	if letters < oneEditFrom || !analysis.IsPlain(word) {
		return queryTerm{}, 0
	}
	allowed := 1
	if letters >= twoEditsFrom {
		allowed = 2
	}
	counts, distances := make(map[string]uint64), make(map[string]int)
	for _, s := range q.segments {
		s.words.near(word, allowed, func(near string, edits int, count uint64) {
			counts[near] += count
			distances[near] = edits
		})
	}
	for _, near := range slices.SortedFunc(maps.Keys(counts), func(x, y string) int {
		return cmp.Or(distances[x]-distances[y], cmp.Compare(counts[y], counts[x]), cmp.Compare(x, y))
	}) {
		if term := q.lookUp(near); term.count > 0 { // else only dead chunks have it
			return term, distances[near]
		}
	}
	return queryTerm{}, 0
}
