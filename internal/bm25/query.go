// Package bm25 has the rules of keyword search that do not depend on how an index is
// kept: which text of a chunk counts, how a query's words are weighed, and how typos are mended.
package bm25

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
)

// JointMark ends the term of an [analysis.Joint], which is not the identifier
// of the same spelling. No token has a space.
const JointMark = " "

// Vocabulary is what an index knows of words. L is whatever it wants to keep of a look-up.
type Vocabulary[L any] interface {
	// Expect names words that are about to be looked up, so that a remote index can count them in one request.
	Expect(words []string)
	// LookUp counts the chunks that hold a word, in any of its forms.
	LookUp(word string) (count int, lists L)
	// Near yields the unstemmed words that [Edits] accepts. One may come several times, and its counts then add up.
	Near(word string, allowed int, yield func(near string, edits int, count uint64))
	// Containing yields the unstemmed words that have some letters in a row. One may come several times.
	Containing(letters string, yield func(word string))
}

// Query is a keyword query whose terms have been looked up and weighed.
type Query[L any] struct {
	Terms []Term[L]
	Traits
	Reading *corpus.Reading
}

// Traits say what a query's keyword values mean for a score.
type Traits struct {
	// Literal is the share of the weight that lies in names and numbers. A query of one word is taken for a name.
	Literal float64
	// Misspelt is the share that lies in other words, whose typos were corrected.
	Misspelt float64
	// Coded is set if some chunk holds a number or an identifier of the query.
	Coded bool
	// Paragraph is set if the query is as long as one.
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
type Term[L any] struct {
	Word  string
	Count int
	Lists L
	// Weight is its share of the most that the query could score.
	Weight float64
}

func lookUp[L any](v Vocabulary[L], word string) Term[L] {
	count, lists := v.LookUp(word)
	return Term[L]{Word: word, Count: count, Lists: lists}
}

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

// IDF takes an absent term to be as rare as the rarest. In a tiny corpus it
// would otherwise outweigh all that are present.
func IDF(count int, chunks float64) float64 {
	n := float64(max(count, 1))
	return math.Log(1 + (max(chunks-n, 0)+0.5)/(n+0.5))
}

// Norm is the part of BM25's denominator that depends on a text's length: Base plus Slope times that.
type Norm struct{ Base, Slope float64 }

// NewNorm returns the norm among texts of a mean length.
func NewNorm(meanLength float64) Norm { return Norm{K1 * (1 - B), K1 * B / meanLength} }
