package text

import (
	"slices"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/bm25"
)

// fullScore is the most that a query could score. Scores are integers so that a
// sum does not depend on the order in which pruning happens to add its terms.
// It leaves room in 32 bits for a chunk with many compounds of one word, which each count.
const fullScore = 1 << 27

// Query is a keyword query, looked up in some segments and weighted by the
// statistics of them all.
type Query struct {
	bm25.Query
	Parsed    analysis.Query
	segments  []Segment
	languages []*analysis.Language
	norm      norm
	// postings has the lists of each word that has been counted, by segment and then by the segment's language.
	postings map[string][][]list
}

// NewQuery analyses text, and weighs it as [bm25.Weigh] does.
func NewQuery(segments []Segment, text string, fuzzy bool) *Query {
	q := &Query{segments: segments, languages: languagesOf(segments), postings: map[string][][]list{}}
	q.Parsed = analysis.ParseQuery(text, q.languages)
	var chunks, length float64
	for _, s := range segments {
		chunks += float64(s.live)
		length += float64(s.liveLength)
	}
	q.norm = newNorm(max(length, 1) / max(chunks, 1))
	index := bm25.Index{Vocabulary: lexicon{q}, Languages: q.languages, Chunks: chunks}
	q.Query = bm25.Weigh(q.Parsed, index, fuzzy)
	return q
}

// lexicon is the [bm25.Vocabulary] of a query's segments.
type lexicon struct{ *Query }

func (lexicon) Expect([]string) {}

// Count also remembers the word's postings, so that the search need not look them up again.
func (q lexicon) Count(word string) (count int) {
	found := make([][]list, len(q.segments))
	stems := make([]string, len(q.languages))
	for i, language := range q.languages {
		stems[i] = language.Stem(word)
	}
	for i, s := range q.segments {
		found[i] = make([]list, len(s.languages))
		for j, language := range s.languages {
			found[i][j] = s.list(j, stems[slices.Index(q.languages, language)])
			count += s.liveCount(found[i][j])
		}
	}
	q.postings[word] = found
	return count
}

func (q lexicon) Near(word string, allowed int, yield func(near string, edits int, count uint64)) {
	for _, s := range q.segments {
		s.words.near(word, allowed, yield)
	}
}

func (q lexicon) Containing(letters string, yield func(word string)) {
	for _, s := range q.segments {
		s.words.containing(letters, yield)
	}
}

// languagesOf returns the languages of the segments, the most used first.
func languagesOf(segments []Segment) []*analysis.Language {
	chunks := make(map[*analysis.Language]int)
	for _, s := range segments {
		for i, language := range s.languages {
			chunks[language] += s.manifest.Languages[i].Chunks
		}
	}
	return bm25.ByUse(chunks)
}

// norm is a [bm25.Norm] that gives scores in whole numbers.
type norm bm25.Norm

func newNorm(meanLength float64) norm { return norm(bm25.NewNorm(meanLength)) }

// score is a term's BM25 in one chunk. It is at least 1, so that zero can mean no match.
func (n norm) score(weight float64, frequency uint32, length uint16) uint32 {
	f := float64(frequency)
	return uint32(weight*f/(f+n.Base+n.Slope*float64(length))) + 1
}

// bound is at least the score of any posting within m, rounding included.
func (n norm) bound(weight float64, m impact) int64 {
	f := float64(m.frequency)
	return int64(weight*f/(f+n.Base+n.Slope*f*float64(m.ratio)/ratioUnit)) + 2
}

// share expresses a score as a part of the most that the query could score.
func share(score float64) float64 { return min(score/fullScore, 1) }
