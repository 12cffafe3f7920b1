package opensearch

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/bm25"
)

// escapes keeps spaces and bars out of a term. The cluster would cut it at a space, and read what follows a bar as its
// frequency.
var escapes = strings.NewReplacer(bm25.JointMark, "%_", "|", "%!", "%", "%%")

// termOf starts with the language, because a word matches only the chunks of the language in which it was stemmed.
func termOf(language *analysis.Language, word string) string {
	return language.Name()[:3] + ":" + escapes.Replace(language.Stem(word))
}

// termsOf returns a word's term in each of some languages.
func termsOf(languages []*analysis.Language, word string) (terms []string) {
	for _, language := range languages {
		terms = append(terms, termOf(language, word))
	}
	return terms
}

// An analyser turns chunks into terms. It remembers the terms of the current language, so as to stem each word once.
type analyser struct {
	tokenizer analysis.Tokenizer
	terms     map[*analysis.Language]map[string]string
}

// analysed is the text of a chunk.
type analysed struct {
	frequencies map[string]int
	length      int
	// sequences have the terms of each field in order, for phrases.
	sequences []string
	spellings map[string]bool
}

func (s *analyser) analyse(language *analysis.Language, fields []bm25.Field) analysed {
	if s.terms[language] == nil {
		s.terms = map[*analysis.Language]map[string]string{language: {}}
	}
	terms := s.terms[language]
	a := analysed{frequencies: map[string]int{}, spellings: map[string]bool{}}
	for _, field := range fields {
		if field.IsMark {
			a.frequencies[termOf(language, field.Text)] = int(field.Weight)
			continue
		}
		var sequence []string
		words := s.tokenizer.Scan(field.Text, func(t analysis.Token) {
			word := string(t.Text)
			if t.Kind == analysis.Joint {
				word += bm25.JointMark
			}
			term := terms[word]
			if term == "" {
				term = termOf(language, word)
				terms[word] = term
			}
			a.frequencies[term] = min(a.frequencies[term]+int(field.Weight), math.MaxUint16)
			if t.Kind.Primary() {
				sequence = append(sequence, term)
			}
			if analysis.IsPlain(word) {
				a.spellings[word] = true
			}
		})
		a.length += int(field.Weight) * words
		a.sequences = append(a.sequences, strings.Join(sequence, " "))
	}
	a.length = min(a.length, math.MaxUint16)
	return a
}

func (a analysed) fields() object {
	return object{
		"words":     weighted(a.frequencies),
		"length":    a.length,
		"sequence":  a.sequences,
		"spellings": strings.Join(slices.Collect(maps.Keys(a.spellings)), " "),
	}
}

// weighted writes terms with their frequencies, as in "eng:key|4 eng:rotat|2 ".
func weighted(frequencies map[string]int) string {
	var text []byte
	for term, f := range frequencies {
		text = append(text, term...)
		text = append(text, '|')
		text = strconv.AppendInt(text, int64(f), 10)
		text = append(text, ' ')
	}
	return string(text)
}
