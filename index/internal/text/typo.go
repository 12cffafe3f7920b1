package text

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/blevesearch/vellum"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/internal/analysis"
)

// correct finds the most common of the words nearest to a misspelt one. It
// returns no edits if there is none. Whole words are compared and not stems,
// because a typo in its ending keeps a word from being stemmed.
func (q *Query) correct(word string) (term queryTerm, edits int) {
	letters := []rune(word)
	if len(letters) < oneEditFrom || !analysis.IsPlain(word) {
		return queryTerm{}, 0
	}
	allowed := 1
	if len(letters) >= twoEditsFrom {
		allowed = 2
	}
	for edits := 1; edits <= allowed; edits++ {
		counts := make(map[string]uint64)
		for _, s := range q.segments {
			s.countNear(counts, letters, edits)
		}
		for _, near := range slices.SortedFunc(maps.Keys(counts), func(x, y string) int {
			return cmp.Or(cmp.Compare(counts[y], counts[x]), cmp.Compare(x, y))
		}) {
			if term := q.lookUp(near); term.count > 0 { // else only dead chunks have it
				return term, edits
			}
		}
	}
	return queryTerm{}, 0
}

// countNear adds the counts of the words within so many edits of word. Those
// two edits away must have its first letter, which spares most of the walk and
// many a far-fetched correction.
func (r *Reader) countNear(counts map[string]uint64, word []rune, edits int) {
	var from, to []byte
	if edits > 1 {
		from = utf8.AppendRune(nil, word[0])
		to = utf8.AppendRune(nil, word[0]+1)
	}
	it, err := r.words.Search(newSpeller(word, edits), from, to)
	for ; err == nil; err = it.Next() {
		near, count := it.Current()
		counts[string(near)] += count
	}
	if !errors.Is(err, vellum.ErrIteratorDone) {
		panic(container.Damaged("words: %v", err))
	}
}
