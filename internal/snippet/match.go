// Package snippet finds a query's words in a passage, and the short excerpt that
// shows most of them. It gives ranges of bytes, so that each caller can present
// them in its own way without trusting the text.
package snippet

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// Snippet is what a query matches in one text.
type Snippet struct {
	// Matches ascend, and neither overlap nor touch.
	Matches []sdk.Range
	// Excerpt is the start of the text if nothing matches.
	Excerpt sdk.Range
}

// Finder looks for one query in texts. It is not safe for concurrent use.
type Finder struct {
	terms []term
	// phrases holds indexes in terms.
	phrases [][]int
	// forms lists, by the first byte of their root, the stems of the terms.
	forms    [256][]form
	rootless []form
	// known has the terms of each word that came near enough to be stemmed.
	known     map[string][]int
	tokenizer analysis.Tokenizer
	found     []match
}

type term struct {
	analysis.Term
	weight float64
	stop   bool
}

// form is a term in one language.
type form struct {
	term     int
	language *analysis.Language
	stem     string
	root     []byte
}

// match is one occurrence of a term, or of a phrase if term is beyond the terms.
type match struct {
	sdk.Range
	term int
	// position is that of a primary token, and -1 for any other, which cannot be part of a phrase.
	position int
}

// phraseWeight makes a phrase outweigh all single words, whose weights add up to one at most.
const phraseWeight = 2

// New prepares a query as the index read it. A term of which the reading says
// nothing is looked for as it was typed, and counts for little.
func New(query string, reading corpus.Reading) *Finder {
	var languages []*analysis.Language
	for _, name := range reading.Languages {
		if l := analysis.Lookup(name); l != nil {
			languages = append(languages, l)
		}
	}
	if languages == nil {
		languages = append(languages, analysis.Detect(query))
	}
	parsed := analysis.ParseQuery(query, languages)
	f := &Finder{known: make(map[string][]int)}
	numbers := make(map[string]int, len(parsed.Terms))
	for i, t := range parsed.Terms {
		word, ok := reading.Words[t.Text]
		if !ok {
			word = corpus.Word{Text: t.Text, Weight: 0.1 / float64(len(parsed.Terms))}
		}
		numbers[t.Text] = i
		f.terms = append(f.terms, term{Term: t, weight: word.Weight, stop: languages[0].IsStop(t.Text)})
		for _, l := range languages {
			f.addForm(i, l, l.Stem(word.Text))
			for _, compound := range word.Compounds {
				f.addForm(i, l, l.Stem(compound))
			}
		}
	}
	for _, words := range parsed.Phrases {
		phrase := make([]int, len(words))
		for i, word := range words {
			phrase[i] = numbers[word]
		}
		f.phrases = append(f.phrases, phrase)
	}
	return f
}

func (f *Finder) addForm(term int, l *analysis.Language, stem string) {
	if form := (form{term, l, stem, []byte(l.Root(stem))}); len(form.root) == 0 {
		f.rootless = append(f.rootless, form)
	} else {
		f.forms[stem[0]] = append(f.forms[stem[0]], form)
	}
}

// Find returns the matches in text, and its best excerpt of about width bytes.
func (f *Finder) Find(text string, width int) Snippet {
	f.found = f.found[:0]
	f.tokenizer.Scan(text, func(t analysis.Token) {
		if !t.Kind.Primary() {
			t.Position = -1
		}
		for _, term := range f.termsOf(t.Text) {
			f.found = append(f.found, match{sdk.Range{Start: t.Start, End: t.End}, term, t.Position})
		}
	})
	f.addPhrases()
	f.dropNoise()
	slices.SortFunc(f.found, func(a, b match) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return Snippet{Matches: merge(f.found), Excerpt: widen(text, f.densest(width), width)}
}

// termsOf returns the terms that a token matches. Stemming costs twenty times as
// much as tokenizing, so it is done once for a word, and only if its start fits.
func (f *Finder) termsOf(word []byte) []int {
	near := f.forms[word[0]]
	if f.rootless == nil && !slices.ContainsFunc(near, func(m form) bool { return bytes.HasPrefix(word, m.root) }) {
		return nil
	}
	terms, ok := f.known[string(word)]
	if !ok {
		text := string(word)
		for _, forms := range [...][]form{near, f.rootless} {
			for _, m := range forms {
				if bytes.HasPrefix(word, m.root) && !slices.Contains(terms, m.term) && m.language.Stem(text) == m.stem {
					terms = append(terms, m.term)
				}
			}
		}
		f.known[text] = terms
	}
	return terms
}

// addPhrases needs the matches in the order of their positions.
func (f *Finder) addPhrases() {
	words := f.found
	for n, phrase := range f.phrases {
		for i, first := range words {
			if first.position < 0 {
				continue
			}
			next, end := 0, 0
			for _, m := range words[i:] {
				if next == len(phrase) || m.position > first.position+next {
					break
				}
				if m.term == phrase[next] && m.position == first.position+next && first.term == phrase[0] {
					next, end = next+1, m.End
				}
			}
			if next == len(phrase) {
				f.found = append(f.found, match{Range: sdk.Range{Start: first.Start, End: end}, term: len(f.terms) + n})
			}
		}
	}
}

// dropNoise leaves out the pieces of what has been found whole: the words of a
// phrase, and the characters of a word.
func (f *Finder) dropNoise() {
	var phrase, pair bool
	for _, m := range f.found {
		phrase = phrase || m.term >= len(f.terms)
		pair = pair || m.term < len(f.terms) && f.terms[m.term].Kind == analysis.Pair
	}
	f.found = slices.DeleteFunc(f.found, func(m match) bool {
		if m.term >= len(f.terms) {
			return false
		}
		t := f.terms[m.term]
		return t.Quoted && (phrase || t.stop) || pair && t.Kind == analysis.Character
	})
}

func merge(found []match) []sdk.Range {
	ranges := slices.Grow([]sdk.Range(nil), len(found))
	for _, m := range found {
		if n := len(ranges); n > 0 && m.Start <= ranges[n-1].End {
			ranges[n-1].End = max(ranges[n-1].End, m.End)
		} else {
			ranges = append(ranges, m.Range)
		}
	}
	return ranges
}
