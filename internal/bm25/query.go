// Package bm25 has the rules of keyword search that do not depend on how an index is stored: which text of a chunk
// counts (fields.go), how a query's words are weighed (weigh.go), and how typos are corrected (typo.go).
//
// A chunk's keyword value is BM25 divided by the most that the query could score, so it lies in 0 to 1:
//
//	value = Σ weight × frequency / (frequency + K1 × (1 − B + B × length / mean length))
//
// The weights are the terms' [IDF], scaled to add up to at most 1. The frequency counts each occurrence by the
// [Weight] of its field. In a chunk of average length, one occurrence in the body thus earns 2 / (2 + 2.4) = 0.45 of a
// term's weight, and one in the title 4 / (4 + 2.4) = 0.63. Begin reading at [Weigh]. The constants are in tuning.go.
package bm25

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
)

// JointMark ends the term of an [analysis.Joint]. It tells the max_conn inside max_conn_idle from the identifier
// max_conn itself. No token has a space, so no other term can end in it.
const JointMark = " "

// Vocabulary is what an index knows of words.
type Vocabulary interface {
	// Expect names words that are about to be looked up, so that a remote index can count them in one request.
	Expect(words []string)
	// Count returns the number of chunks that hold a word, in any of its forms.
	Count(word string) int
	// Near yields the unstemmed words that [Edits] accepts. One may come several times, and its counts then add up.
	Near(word string, allowed int, yield func(near string, edits int, count uint64))
	// Containing yields the unstemmed words that have letters as a substring. One may come several times.
	Containing(letters string, yield func(word string))
}

// Query is a keyword query whose terms have been looked up and weighed.
type Query struct {
	Terms []Term
	Traits
	Reading *corpus.Reading
}

// Traits say what a query's keyword values mean for a score.
type Traits struct {
	// Literal is the share of the weight that lies in names and numbers. A query of one word is taken for a name.
	Literal float64
	// Misspelt is the share that lies in other words, whose typos were corrected.
	Misspelt float64
	// HasIdentifier is set if some chunk holds a number or an identifier of the query.
	HasIdentifier bool
	// Paragraph is set if the query is as long as a paragraph.
	Paragraph bool
	// Scale multiplies a chunk's share of the most that the query could score, so that the result means the same
	// for a vague query, a question and a paragraph.
	Scale float64
	// Ceiling is the highest score that a hit deserves, given how the query was read.
	Ceiling float64
	// Chunks is the number of chunks in the index, whatever the filter.
	Chunks float64
}

// Term is a word that some chunk holds, and that the query has or stands for.
type Term struct {
	Word  string
	Count int
	// Weight is its share of the most that the query could score.
	Weight float64
}

func lookUp(v Vocabulary, word string) Term { return Term{Word: word, Count: v.Count(word)} }

// mayBeJoint reports whether a term could also occur as part of a longer identifier, as max_conn does in max_conn_idle.
func mayBeJoint(t analysis.Term) bool { return t.Kind == analysis.Compound || t.Kind == analysis.Joint }

// wordsOf returns what [Weigh] looks up first.
func wordsOf(parsed analysis.Query) (words []string) {
	for _, t := range parsed.Terms {
		words = append(words, t.Text)
		if mayBeJoint(t) {
			words = append(words, t.Text+JointMark)
		}
	}
	return words
}

// ByUse returns the languages, those with the most chunks first.
func ByUse(chunks map[*analysis.Language]int) []*analysis.Language {
	return slices.SortedFunc(maps.Keys(chunks), func(x, y *analysis.Language) int {
		return cmp.Or(cmp.Compare(chunks[y], chunks[x]), cmp.Compare(x.Name(), y.Name()))
	})
}

// IDF returns the inverse document frequency of a term that count chunks hold. An absent term is taken to be as rare
// as the rarest, because in a tiny corpus it would otherwise outweigh all that are present.
func IDF(count int, chunks float64) float64 {
	n := float64(max(count, 1))
	return math.Log(1 + (max(chunks-n, 0)+0.5)/(n+0.5))
}

// Norm is the part of BM25's denominator that depends on a text's length: Base plus Slope times that.
type Norm struct{ Base, Slope float64 }

// NewNorm returns the norm among texts of a mean length.
func NewNorm(meanLength float64) Norm { return Norm{K1 * (1 - B), K1 * B / meanLength} }
