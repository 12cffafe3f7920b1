// Package bm25 has the rules of keyword search that do not depend on how an index is
// kept: which text of a chunk counts, how a query's words are weighed, and how typos are mended.
package bm25

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
)

// JointMark ends the term of an [analysis.Joint], which is not the identifier
// of the same spelling. No token has a space.
const JointMark = " "

// Vocabulary is what an index knows of words. L is whatever it wants to keep of a look-up.
type Vocabulary[L any] interface {
	// LookUp counts the chunks that hold a word, in any of its forms.
	LookUp(word string) (count int, lists L)
	// Near yields the unstemmed words that [Edits] accepts. One may come several times, and its counts then add up.
	Near(word string, allowed int, yield func(near string, edits int, count uint64))
}

// Term is a word of a query that some chunk holds.
type Term[L any] struct {
	// Typed is the word in the query, and Word what was looked up for it.
	Typed, Word string
	Count       int
	Lists       L
	// Weight is its share of the most that the query could score.
	Weight float64
}

func lookUp[L any](v Vocabulary[L], word string) Term[L] {
	count, lists := v.LookUp(word)
	return Term[L]{Word: word, Count: count, Lists: lists}
}

func mayBeJoint(t analysis.Term) bool { return t.Kind == analysis.Compound || t.Kind == analysis.Joint }

// Words returns what [Weigh] will look up, but for corrections.
func Words(parsed analysis.Query) (words []string) {
	for _, t := range parsed.Terms {
		if words = append(words, t.Text); mayBeJoint(t) {
			words = append(words, t.Text+JointMark)
		}
	}
	return words
}

// Weigh returns a query's terms, and the share of their weight that lies in names, numbers and
// corrected typos. A query of one word is taken for a name. With fuzzy, a word that no chunk holds
// is replaced by the nearest that one does, so a correction never competes with an exact match.
func Weigh[L any](parsed analysis.Query, chunks float64, fuzzy bool, v Vocabulary[L]) (terms []Term[L], literal float64) {
	// named is set if the query is one identifier, and the corpus has it whole.
	named := false
	found := make([]Term[L], len(parsed.Terms))
	for i, t := range parsed.Terms {
		found[i] = lookUp(v, t.Text)
		named = named || parsed.Single && t.Kind == analysis.Compound && found[i].Count > 0
	}
	var most float64
	corrections := 0
	for i, t := range parsed.Terms {
		term, joint := found[i], Term[L]{}
		if mayBeJoint(t) {
			joint = lookUp(v, t.Text+JointMark)
		}
		weight := queryWeight(t, named) * IDF(term.Count+joint.Count, chunks)
		switch {
		case term.Count+joint.Count > 0:
			term.Weight, joint.Weight = weight, weight
			if term.Count > 0 && joint.Count > 0 {
				joint.Weight *= jointShare
				weight += joint.Weight
			}
			if parsed.Single || isLiteral(t) {
				literal += weight
			}
		case t.Kind != analysis.Word:
			weight *= absentShare
		case fuzzy && !t.Quoted && corrections < maxCorrections:
			corrections++
			if corrected, edits := correct(v, t.Text); edits > 0 {
				term = corrected
				weight = meantShare*weight + (1-meantShare)*IDF(term.Count, chunks)
				term.Weight = IDF(term.Count, chunks) * math.Pow(editShare, float64(edits))
				literal += term.Weight
			}
		}
		most += weight
		terms = add(terms, t.Text, joint)
		terms = add(terms, t.Text, term)
	}
	for i := range terms {
		terms[i].Weight /= most
	}
	if literal > 0 {
		literal /= most
	}
	return terms, literal
}

func add[L any](terms []Term[L], typed string, term Term[L]) []Term[L] {
	if term.Typed = typed; term.Count > 0 {
		return append(terms, term)
	}
	return terms
}

func isLiteral(t analysis.Term) bool {
	return t.Kind == analysis.Code || strings.ContainsAny(t.Text, "0123456789_+#")
}

// Reading says what is searched for.
func Reading[L any](parsed analysis.Query, languages []*analysis.Language, terms []Term[L]) *corpus.Reading {
	r := &corpus.Reading{Words: make(map[string]corpus.Word, len(terms)), OnlyStopWords: parsed.OnlyStopWords}
	for _, l := range languages {
		r.Languages = append(r.Languages, l.Name())
	}
	for _, t := range terms {
		word := strings.TrimSuffix(t.Word, JointMark)
		r.Words[t.Typed] = corpus.Word{Text: word, Weight: t.Weight}
		if word != t.Typed {
			r.Corrections = append(r.Corrections, corpus.Correction{Typed: t.Typed, Word: word})
		}
	}
	return r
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
