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

// The cluster cuts at white space, and reads what follows a bar as a frequency.
var escapes = strings.NewReplacer(bm25.JointMark, "%_", "|", "%!", "%", "%%")

// termOf starts with the language, because a word matches only the chunks of the language in which it was stemmed.
func termOf(language *analysis.Language, word string) string {
	return language.Name()[:3] + ":" + escapes.Replace(language.Stem(word))
}

// stems spares stemming a word twice.
type stems struct {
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

func (s *stems) analyse(language *analysis.Language, fields []bm25.Field) analysed {
	if s.terms[language] == nil {
		s.terms = map[*analysis.Language]map[string]string{language: {}}
	}
	a, terms := analysed{frequencies: map[string]int{}, spellings: map[string]bool{}}, s.terms[language]
	for _, field := range fields {
		if field.IsMark {
			a.frequencies[termOf(language, field.Text)] = int(field.Weight)
			continue
		}
		var sequence []string
		a.length += int(field.Weight) * s.tokenizer.Scan(field.Text, func(t analysis.Token) {
			word := string(t.Text)
			if t.Kind == analysis.Joint {
				word += bm25.JointMark
			}
			if terms[word] == "" {
				terms[word] = termOf(language, word)
			}
			a.frequencies[terms[word]] = min(a.frequencies[terms[word]]+int(field.Weight), math.MaxUint16)
			if t.Kind.Primary() {
				sequence = append(sequence, terms[word])
			}
			if analysis.IsPlain(word) {
				a.spellings[word] = true
			}
		})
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

func weighted(frequencies map[string]int) string {
	var text []byte
	for term, f := range frequencies {
		text = append(strconv.AppendInt(append(append(text, term...), '|'), int64(f), 10), ' ')
	}
	return string(text)
}
