package bm25

import (
	"slices"
	"strings"

	"github.com/anole/anole/internal/analysis"
)

// These bound the search for a word's hyphen.
const (
	// shortestHalf is the fewest letters on either side of the hyphen.
	shortestHalf = 2
	// longestRespelt is the length in bytes of the longest word that is tried.
	longestRespelt = 30
)

// respellHyphens replaces a term that no chunk holds by its spelling with or without a hyphen, if some chunk holds
// that. People write many words both ways, and a word that a page breaks at its own hyphen may lose it.
func (w *weigher) respellHyphens() {
	w.parsed.Terms = slices.Clone(w.parsed.Terms)
	triesLeft := maxCorrections
	for i, t := range w.parsed.Terms {
		if t.Quoted || w.found[t.Text].Count > 0 || triesLeft == 0 {
			continue
		}
		spellings := otherSpellings(t)
		if len(spellings) == 0 {
			continue
		}
		triesLeft--
		w.Expect(spellings)
		for _, spelling := range spellings {
			term := lookUp(w, spelling)
			if term.Count > 0 {
				w.found[t.Text] = term
				w.parsed.Terms[i].Kind = analysis.Word
				w.discountHalves(t.Text)
				break
			}
		}
	}
}

// otherSpellings returns copyediting for copy-editing, and for copyediting each way to put a hyphen into it.
func otherSpellings(t analysis.Term) (spellings []string) {
	head, tail, hasHyphen := strings.Cut(t.Text, "-")
	if len(t.Text) > longestRespelt || !analysis.IsPlain(head+tail) {
		return nil
	}
	if hasHyphen && t.Kind == analysis.Compound {
		return []string{head + tail}
	}
	if t.Kind != analysis.Word {
		return nil
	}
	letters := []rune(t.Text)
	for cut := shortestHalf; cut <= len(letters)-shortestHalf; cut++ {
		spellings = append(spellings, string(letters[:cut])+"-"+string(letters[cut:]))
	}
	return spellings
}

// discountHalves makes a compound's words count as mere parts if no chunk holds them, since the compound was found.
func (w *weigher) discountHalves(compound string) {
	head, tail, _ := strings.Cut(compound, "-")
	for i, t := range w.parsed.Terms {
		isHalf := tail != "" && (t.Text == head || t.Text == tail)
		if isHalf && !t.Quoted && w.found[t.Text].Count == 0 {
			w.parsed.Terms[i].Kind = analysis.Part
		}
	}
}
