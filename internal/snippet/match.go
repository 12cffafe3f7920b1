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
	// forms lists the stems of the terms by the first byte of their root, and rootless those that have no root.
	forms    [256][]form
	rootless []form
	// known has the terms of each word that has been stemmed.
	known     map[string][]int
	tokenizer analysis.Tokenizer
	// found has the matches in the current text.
	found []match
}

type term struct {
	analysis.Term
	weight float64
	stop   bool
}

// A form is a term's stem in one language. Its root is what any word with that stem begins with.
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

const (
	// phraseWeight makes a phrase outweigh all single words, whose weights add up to one at most.
	phraseWeight = 2
	// unknownWeight is what the terms would weigh together if the reading knew none of them.
	unknownWeight = 0.1
)

// New prepares a query as the index read it. A term that the reading lacks is looked for as it was typed, and counts
// for little.
func New(query string, reading corpus.Reading) *Finder {
	var languages []*analysis.Language
	for _, name := range reading.Languages {
		l := analysis.Lookup(name)
		if l != nil {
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
			word = corpus.Word{Text: t.Text, Weight: unknownWeight / float64(len(parsed.Terms))}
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
	form := form{term: term, language: l, stem: stem, root: []byte(l.Root(stem))}
	if len(form.root) == 0 {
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
	if terms, ok := f.known[string(word)]; ok {
		return terms
	}
	text := string(word)
	var terms []int
	for _, forms := range [...][]form{near, f.rootless} {
		for _, m := range forms {
			if bytes.HasPrefix(word, m.root) && !slices.Contains(terms, m.term) && m.language.Stem(text) == m.stem {
				terms = append(terms, m.term)
			}
		}
	}
	f.known[text] = terms
	return terms
}

// addPhrases adds a match for each occurrence of a phrase. The matches must be in the order of their positions.
func (f *Finder) addPhrases() {
	words := f.found
	for n, phrase := range f.phrases {
		for i, first := range words {
			if end, ok := phraseEnd(phrase, words[i:]); ok {
				f.found = append(f.found, match{Range: sdk.Range{Start: first.Start, End: end}, term: len(f.terms) + n})
			}
		}
	}
}

// phraseEnd returns where a phrase ends, if it starts with the first of some matches.
func phraseEnd(phrase []int, matches []match) (end int, ok bool) {
	first := matches[0]
	if first.position < 0 || first.term != phrase[0] {
		return 0, false
	}
	next := 0
	for _, m := range matches {
		if next == len(phrase) || m.position > first.position+next {
			break
		}
		if m.term == phrase[next] && m.position == first.position+next {
			next++
			end = m.End
		}
	}
	return end, next == len(phrase)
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

// merge joins the sorted matches that overlap or touch.
func merge(found []match) []sdk.Range {
	ranges := slices.Grow([]sdk.Range(nil), len(found))
	for _, m := range found {
		last := len(ranges) - 1
		if last >= 0 && m.Start <= ranges[last].End {
			ranges[last].End = max(ranges[last].End, m.End)
		} else {
			ranges = append(ranges, m.Range)
		}
	}
	return ranges
}
