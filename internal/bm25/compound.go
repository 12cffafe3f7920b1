package bm25

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/internal/analysis"
)

// compoundsOf returns the longer words that a term is part of, such as Hausratversicherung for Versicherung.
// They are found in the vocabulary at the time of the query, because splitting a word takes a dictionary.
func (w *weigher) compoundsOf(t analysis.Term) []Term {
	if t.Kind != analysis.Word || t.Quoted || w.expansionsLeft == 0 {
		return nil
	}
	language := w.compoundingLanguage(t.Text)
	if language == nil {
		return nil
	}
	w.expansionsLeft--
	var words []string
	w.Containing(language.CompoundRoot(t.Text), func(word string) {
		if language.IsCompoundOf(word, t.Text) {
			words = append(words, word)
		}
	})
	// The shortest come first, because the term is most of their meaning.
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	stems := map[string]bool{}
	words = slices.DeleteFunc(words, func(word string) bool {
		stem := language.Stem(word)
		repeated := stems[stem]
		stems[stem] = true
		return repeated
	})
	words = words[:min(len(words), compoundsPerWord)]
	w.Expect(words)
	var compounds []Term
	for _, word := range words {
		compound := lookUp(w, word)
		if compound.Count > 0 {
			compounds = append(compounds, compound)
		}
	}
	return compounds
}

// split searches for the parts of a compound that no chunk holds: Tetanus and Impfung for Tetanusimpfung. They are
// its longest beginning and its longest end that some chunk does hold, and each has half of the weight.
func (w *weigher) split(m *match, emphasis float64) {
	if w.parsed.Language == nil || w.splitsLeft == 0 {
		return
	}
	beginnings, ends := w.parsed.Language.CompoundParts(m.typed.Text)
	if beginnings == nil {
		return
	}
	w.splitsLeft--
	w.Expect(slices.Concat(beginnings, ends))
	for _, words := range [...][]string{beginnings, ends} {
		for _, word := range words {
			part := lookUp(w, word)
			if part.Count > 0 {
				part.Weight = emphasis * IDF(part.Count, w.Chunks) / 2
				m.compounds = append(m.compounds, part)
				break
			}
		}
	}
}

// compoundingLanguage returns the language in which to look for a word's compounds, or nil. Other languages than the
// query's are tried only for a word that no chunk holds, or one German note would make "port" find "transport".
func (w *weigher) compoundingLanguage(word string) *analysis.Language {
	for _, language := range w.Languages {
		likely := language == w.parsed.Language || w.found[word].Count == 0
		if likely && language.CompoundRoot(word) != "" {
			return language
		}
	}
	return nil
}
