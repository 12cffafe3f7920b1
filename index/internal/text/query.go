package text

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
)

// fullScore is the most that a query could score. Scores are integers so that a
// sum does not depend on the order in which pruning happens to add its terms.
const fullScore = 1 << 30

// Query is a keyword query, looked up in some segments and weighted by the
// statistics of them all.
type Query struct {
	segments  []Segment
	languages []*analysis.Language
	terms     []queryTerm
	phrases   [][]string
	norm      norm
	literal   float64
}

type queryTerm struct {
	// typed is the word in the query, and word what was looked up for it.
	typed, word string
	// lists has a list for each segment and each of its languages.
	lists [][]list
	// count is the number of live chunks that hold the term.
	count  int
	weight float64
}

// NewQuery analyses text. With fuzzy, a word that no chunk holds is replaced by
// the nearest that one does, so a correction never competes with an exact match.
func NewQuery(segments []Segment, text string, fuzzy bool) *Query {
	q := &Query{segments: segments, languages: languagesOf(segments)}
	parsed := analysis.ParseQuery(text, q.languages)
	q.phrases = parsed.Phrases
	var chunks, length float64
	for _, s := range segments {
		chunks, length = chunks+float64(s.live), length+float64(s.liveLength)
	}
	q.norm = newNorm(max(length, 1) / max(chunks, 1))

	// named is set if the query is one identifier, and the corpus has it whole.
	named := false
	found := make([]queryTerm, len(parsed.Terms))
	for i, t := range parsed.Terms {
		found[i] = q.lookUp(t.Text)
		named = named || parsed.Single && t.Kind == analysis.Compound && found[i].count > 0
	}
	var most, literal float64
	corrections := 0
	for i, t := range parsed.Terms {
		term, joint := found[i], queryTerm{}
		if t.Kind == analysis.Compound || t.Kind == analysis.Joint {
			joint = q.lookUp(t.Text + jointMark)
		}
		weight := queryWeight(t, named) * idf(term.count+joint.count, chunks)
		switch {
		case term.count+joint.count > 0:
			term.weight, joint.weight = weight, weight
			if term.count > 0 && joint.count > 0 {
				joint.weight *= jointShare
				weight += joint.weight
			}
			if parsed.Single || isLiteral(t) {
				literal += weight
			}
		case t.Kind != analysis.Word:
			weight *= absentShare
		case fuzzy && !t.Quoted && corrections < maxCorrections:
			corrections++
			if corrected, edits := q.correct(t.Text); edits > 0 {
				term = corrected
				weight = meantShare*weight + (1-meantShare)*idf(term.count, chunks)
				term.weight = idf(term.count, chunks) * math.Pow(editShare, float64(edits))
				literal += term.weight
			}
		}
		most += weight
		q.add(t.Text, joint)
		q.add(t.Text, term)
	}
	for i := range q.terms {
		q.terms[i].weight *= fullScore / most
	}
	if literal > 0 {
		q.literal = literal / most
	}
	return q
}

func (q *Query) add(typed string, term queryTerm) {
	if term.count > 0 {
		term.typed, term.word = typed, strings.TrimSuffix(term.word, jointMark)
		q.terms = append(q.terms, term)
	}
}

// Literal is the share of the query's weight that lies in names, numbers and
// corrected typos which the corpus holds. A query of one word is taken for a name.
func (q *Query) Literal() float64 { return q.literal }

// Reading says what is searched for.
func (q *Query) Reading() *corpus.Reading {
	r := &corpus.Reading{Words: make(map[string]corpus.Word, len(q.terms))}
	for _, l := range q.languages {
		r.Languages = append(r.Languages, l.Name())
	}
	for _, t := range q.terms {
		r.Words[t.typed] = corpus.Word{Text: t.word, Weight: t.weight / fullScore}
	}
	return r
}

func isLiteral(t analysis.Term) bool {
	return t.Kind == analysis.Code || strings.ContainsAny(t.Text, "0123456789_+#")
}

func (q *Query) lookUp(word string) queryTerm {
	term := queryTerm{word: word, lists: make([][]list, len(q.segments))}
	stems := make([]string, len(q.languages))
	for i, language := range q.languages {
		stems[i] = language.Stem(word)
	}
	for i, s := range q.segments {
		term.lists[i] = make([]list, len(s.languages))
		for j, language := range s.languages {
			term.lists[i][j] = s.list(j, stems[slices.Index(q.languages, language)])
			term.count += s.liveCount(term.lists[i][j])
		}
	}
	return term
}

// languagesOf returns the languages of the segments, the most used first.
func languagesOf(segments []Segment) []*analysis.Language {
	chunks := make(map[*analysis.Language]int)
	for _, s := range segments {
		for i, language := range s.languages {
			chunks[language] += s.manifest.Languages[i].Chunks
		}
	}
	return slices.SortedFunc(maps.Keys(chunks), func(x, y *analysis.Language) int {
		return cmp.Or(cmp.Compare(chunks[y], chunks[x]), cmp.Compare(x.Name(), y.Name()))
	})
}

// idf takes an absent term to be as rare as the rarest. In a tiny corpus it
// would otherwise outweigh all that are present.
func idf(count int, chunks float64) float64 {
	n := float64(max(count, 1))
	return math.Log(1 + (max(chunks-n, 0)+0.5)/(n+0.5))
}

// norm is the part of BM25's denominator that depends on a chunk's length.
type norm struct{ base, slope float64 }

func newNorm(meanLength float64) norm {
	const k = saturation * float64(Body)
	return norm{base: k * (1 - lengthNorm), slope: k * lengthNorm / meanLength}
}

// score is at least 1, so that zero can mean no match.
func (n norm) score(weight float64, frequency uint32, length uint16) uint32 {
	f := float64(frequency)
	return uint32(weight*f/(f+n.base+n.slope*float64(length))) + 1
}

// bound is at least the score of any posting within m, rounding included.
func (n norm) bound(weight float64, m impact) int64 {
	f := float64(m.frequency)
	return int64(weight*f/(f+n.base+n.slope*f*float64(m.ratio)/ratioUnit)) + 2
}

// share expresses a score as a part of the most that the query could score.
func share(score float64) float64 { return min(score/fullScore, 1) }
