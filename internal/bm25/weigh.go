package bm25

import (
	"math"
	"strings"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
)

// Index is what [Weigh] needs to know of the chunks that are searched.
type Index struct {
	Vocabulary
	// Languages are those of the chunks, the most used first.
	Languages []*analysis.Language
	Chunks    float64
}

// Weigh looks up a query's terms and gives each its weight. With fuzzy, a word that no chunk holds is replaced by
// the nearest that one does, so a correction never competes with an exact match.
func Weigh(parsed analysis.Query, index Index, fuzzy bool) Query {
	w := weigher{Index: index, parsed: parsed, found: map[string]Term{}}
	if fuzzy {
		w.correctionsLeft = maxCorrections
	}
	w.expansionsLeft = int(maxExpansions)
	w.splitsLeft = int(maxExpansions)

	index.Expect(wordsOf(parsed))
	for _, t := range parsed.Terms {
		w.found[t.Text] = lookUp(index, t.Text)
		if parsed.Single && t.Kind == analysis.Compound && w.found[t.Text].Count > 0 {
			w.named = true
		}
	}
	w.respellHyphens()

	var matches []match
	for _, t := range w.parsed.Terms {
		// If no chunk has the number, its groups were probably meant one by one, as in "404 500".
		if t.Kind != analysis.Number || w.found[t.Text].Count > 0 {
			matches = append(matches, w.match(t))
		}
	}
	return w.query(matches)
}

type weigher struct {
	Index
	parsed analysis.Query
	// found has the result of looking up each term as it was typed.
	found map[string]Term
	// named is set if the query is one identifier, and the index has it whole.
	named bool
	// These count how many more words may be corrected, looked for in compounds, and split into parts. They bound the
	// work on a long query.
	correctionsLeft, expansionsLeft, splitsLeft int
}

// match is what is searched for one term of a query. Its weights are not yet shares of the whole.
type match struct {
	typed analysis.Term
	// terms has the term itself or its correction, and its form inside a longer identifier, such as max_conn in
	// max_conn_idle. A form that no chunk holds is left out.
	terms []Term
	// compounds are longer words that have the term as a part, or else the term's own parts.
	compounds []Term
	// maxScore is what the term adds to the most that the query could score.
	maxScore  float64
	corrected bool
}

// match finds what stands for a term in the index, and weighs it.
func (w *weigher) match(t analysis.Term) match {
	if t.PieceOf != "" && w.found[t.PieceOf].Count > 0 {
		t.Kind = analysis.Part
	}
	m := match{typed: t}
	term := w.found[t.Text]
	var joint Term
	if mayBeJoint(t) {
		joint = lookUp(w, t.Text+JointMark)
	}
	m.compounds = w.compoundsOf(t)
	count := term.Count + joint.Count
	for _, compound := range m.compounds {
		count += compound.Count
	}

	// The weight is the IDF times the emphasis, which says how much the query stresses the term.
	emphasis := queryWeight(t, w.named) * (1 + w.repeatWeight()*float64(t.Repeats))
	if !t.Quoted && w.isCommon(t.Text) {
		emphasis *= commonShare
	}
	weight := emphasis * IDF(count, w.Chunks)
	m.maxScore = weight

	pieceWeight := weight
	if term.Count > 0 {
		pieceWeight *= pieceShare
	}
	for i := range m.compounds {
		m.compounds[i].Weight = pieceWeight
	}
	if joint.Count > 0 {
		joint.Weight = pieceWeight
		m.terms = append(m.terms, joint)
	}

	switch {
	case term.Count > 0:
		term.Weight = weight
		m.terms = append(m.terms, term)
		m.maxScore += joint.Weight
	case count > 0:
		// Longer names or words stand in for the term.
	case t.Kind != analysis.Word:
		m.maxScore *= absentShare
	case !t.Quoted:
		w.correct(&m, emphasis)
		if !m.corrected {
			w.split(&m, emphasis)
		}
	}
	return m
}

// isCommon reports whether a word is an everyday word of the query's language.
func (w *weigher) isCommon(word string) bool {
	return w.parsed.Language != nil && w.parsed.Language.IsCommon(word)
}

func (w *weigher) paragraph() bool { return w.parsed.Unquoted >= paragraphWords }

// repeatWeight is what each repeat adds to a term's weight. In a paragraph it counts in full, as in plain BM25. In a
// short question it counts half, because there it is as often grammar as emphasis.
func (w *weigher) repeatWeight() float64 {
	if w.paragraph() {
		return repeatShare
	}
	return repeatShare / 2
}

// correct searches for the nearest word in place of a term that no chunk holds.
func (w *weigher) correct(m *match, emphasis float64) {
	// An everyday word is spelt right, though a small index may lack it.
	if w.correctionsLeft == 0 || w.isCommon(m.typed.Text) {
		return
	}
	w.correctionsLeft--
	term, edits := correct(w, m.typed.Text)
	if edits == 0 {
		return
	}
	weight := emphasis * IDF(term.Count, w.Chunks)
	term.Weight = weight
	// A guess counts for less than the query's other words. If there are none, only the ceiling shows the doubt.
	if len(w.parsed.Terms) > 1 {
		term.Weight *= math.Pow(editShare, float64(edits))
	}
	m.terms = append(m.terms, term)
	m.maxScore = uncorrectedShare*m.maxScore + (1-uncorrectedShare)*weight
	m.corrected = true
}

// query divides each weight by the most that the query could score, and works out the query's [Traits].
func (w *weigher) query(matches []match) Query {
	var maxScore float64
	for _, m := range matches {
		maxScore += m.maxScore
	}
	q := Query{
		Traits:  Traits{Scale: scaleOf(w.parsed, matches), Ceiling: 1, Chunks: w.Chunks},
		Reading: w.reading(matches, maxScore),
	}
	q.Paragraph = w.paragraph()
	for _, m := range matches {
		for _, terms := range [...][]Term{m.terms, m.compounds} {
			for _, term := range terms {
				term.Weight /= maxScore
				q.Terms = append(q.Terms, term)
			}
		}
		found := len(m.terms)+len(m.compounds) > 0
		q.HasIdentifier = q.HasIdentifier || found && isLiteral(m.typed)
		if found && (w.parsed.Single || isLiteral(m.typed)) {
			q.Literal += m.maxScore / maxScore
		} else if m.corrected {
			q.Misspelt += m.terms[0].Weight / maxScore
		}
		if m.corrected {
			q.Ceiling -= (1 - correctedCeiling) * m.maxScore / maxScore
		}
	}
	if q.Reading.OnlyStopWords {
		q.Ceiling = stopWordCeiling
	}
	return q
}

// isLiteral reports whether a term is an identifier or a number, which must be matched as it is written.
func isLiteral(t analysis.Term) bool {
	return t.Kind == analysis.Code || strings.ContainsAny(t.Text, "0123456789_+#")
}

// reading records what was searched for each word, so that the host can highlight it and report corrections.
func (w *weigher) reading(matches []match, maxScore float64) *corpus.Reading {
	r := &corpus.Reading{Words: make(map[string]corpus.Word, len(matches)), OnlyStopWords: w.onlyStopWords()}
	for _, l := range w.Languages {
		r.Languages = append(r.Languages, l.Name())
	}
	for _, m := range matches {
		word := corpus.Word{Text: m.typed.Text}
		for _, compound := range m.compounds {
			word.Compounds = append(word.Compounds, compound.Word)
			word.Weight = compound.Weight / maxScore
		}
		for _, term := range m.terms {
			word.Text = strings.TrimSuffix(term.Word, JointMark)
			word.Weight = term.Weight / maxScore
		}
		if word.Weight > 0 {
			r.Words[m.typed.Text] = word
		}
		if m.corrected {
			r.Corrections = append(r.Corrections, corpus.Correction{Typed: m.typed.Text, Word: word.Text})
		}
	}
	return r
}

// onlyStopWords takes a stop word in capitals for a name, such as WHO, only if some chunk writes it so.
func (w *weigher) onlyStopWords() bool {
	for _, t := range w.parsed.Terms {
		if t.Kind == analysis.Code && w.found[t.Text].Count > 0 {
			return false
		}
	}
	return w.parsed.OnlyStopWords
}
