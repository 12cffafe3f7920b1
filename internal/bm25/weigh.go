package bm25

import (
	"math"
	"strings"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
)

// Index is what [Weigh] needs to know of the chunks that are searched.
type Index[L any] struct {
	Vocabulary[L]
	// Languages are those of the chunks, the most used first.
	Languages []*analysis.Language
	Chunks    float64
}

// Weigh looks up a query's terms and gives each its weight. With fuzzy, a word that no chunk holds is replaced by
// the nearest that one does, so a correction never competes with an exact match.
func Weigh[L any](parsed analysis.Query, index Index[L], fuzzy bool) Query[L] {
	w := weigher[L]{Index: index, parsed: parsed, held: map[string]Term[L]{}}
	if fuzzy {
		w.correctionsLeft = maxCorrections
	}
	w.expansionsLeft = int(maxExpansions)
	w.splitsLeft = int(maxExpansions)
	index.Expect(wordsOf(parsed))
	for _, t := range parsed.Terms {
		w.held[t.Text] = lookUp(index, t.Text)
		if parsed.Single && t.Kind == analysis.Compound && w.held[t.Text].Count > 0 {
			w.named = true
		}
	}
	w.respellHyphens()
	var matches []match[L]
	for _, t := range w.parsed.Terms {
		// If no chunk has the number, its groups were probably meant one by one, as in "404 500".
		if t.Kind != analysis.Number || w.held[t.Text].Count > 0 {
			matches = append(matches, w.match(t))
		}
	}
	return w.query(matches)
}

type weigher[L any] struct {
	Index[L]
	parsed analysis.Query
	// held has what the index holds of each term, as it was typed.
	held map[string]Term[L]
	// named is set if the query is one identifier, and the index has it whole.
	named bool
	// These bound the work on a long query.
	correctionsLeft, expansionsLeft, splitsLeft int
}

// match is what is searched for one term of a query. Its weights are not yet shares of the whole.
type match[L any] struct {
	typed analysis.Term
	// terms has the term itself or its correction, and its joint, as far as some chunk holds them.
	terms []Term[L]
	// compounds are longer words that have the term as a part, or else the term's own parts.
	compounds []Term[L]
	// most is what the term adds to the most that the query could score.
	most      float64
	corrected bool
}

func (w *weigher[L]) match(t analysis.Term) match[L] {
	if t.PieceOf != "" && w.held[t.PieceOf].Count > 0 {
		t.Kind = analysis.Part
	}
	m := match[L]{typed: t}
	term := w.held[t.Text]
	var joint Term[L]
	if mayBeJoint(t) {
		joint = lookUp(w, t.Text+JointMark)
	}
	m.compounds = w.compoundsOf(t)
	count := term.Count + joint.Count
	for _, compound := range m.compounds {
		count += compound.Count
	}
	emphasis := queryWeight(t, w.named) * (1 + w.repeatWeight()*float64(t.Repeats))
	if language := w.parsed.Language; language != nil && !t.Quoted && language.IsCommon(t.Text) {
		emphasis *= commonShare
	}
	weight := emphasis * IDF(count, w.Chunks)
	m.most = weight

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
		m.most += joint.Weight
	case count > 0:
		// Longer names or words stand in for the term.
	case t.Kind != analysis.Word:
		m.most *= absentShare
	case !t.Quoted:
		w.correct(&m, emphasis)
		if !m.corrected {
			w.split(&m, emphasis)
		}
	}
	return m
}

func (w *weigher[L]) paragraph() bool { return w.parsed.Unquoted >= paragraphWords }

// repeatWeight is what each repeat adds to a term's weight. In a paragraph it counts in full, as in plain BM25. In a
// short question it counts half, because there it is as often grammar as emphasis.
func (w *weigher[L]) repeatWeight() float64 {
	if w.paragraph() {
		return repeatShare
	}
	return repeatShare / 2
}

func (w *weigher[L]) correct(m *match[L], emphasis float64) {
	// An everyday word is spelt right, though a small index may lack it.
	isEveryday := w.parsed.Language != nil && w.parsed.Language.IsCommon(m.typed.Text)
	if w.correctionsLeft == 0 || isEveryday {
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
	m.most = meantShare*m.most + (1-meantShare)*weight
	m.corrected = true
}

// query turns the weights into shares, and says what they tell of the query as a whole.
func (w *weigher[L]) query(matches []match[L]) Query[L] {
	var most float64
	for _, m := range matches {
		most += m.most
	}
	q := Query[L]{
		Traits:  Traits{Scale: scaleOf(w.parsed, matches), Ceiling: 1, Chunks: w.Chunks},
		Reading: w.reading(matches, most),
	}
	q.Paragraph = w.paragraph()
	for _, m := range matches {
		for _, terms := range [...][]Term[L]{m.terms, m.compounds} {
			for _, term := range terms {
				term.Weight /= most
				q.Terms = append(q.Terms, term)
			}
		}
		found := len(m.terms)+len(m.compounds) > 0
		q.Coded = q.Coded || found && isLiteral(m.typed)
		if found && (w.parsed.Single || isLiteral(m.typed)) {
			q.Literal += m.most / most
		} else if m.corrected {
			q.Misspelt += m.terms[0].Weight / most
		}
		if m.corrected {
			q.Ceiling -= (1 - correctedCeiling) * m.most / most
		}
	}
	if q.Reading.OnlyStopWords {
		q.Ceiling = stopWordCeiling
	}
	return q
}

func isLiteral(t analysis.Term) bool {
	return t.Kind == analysis.Code || strings.ContainsAny(t.Text, "0123456789_+#")
}

func (w *weigher[L]) reading(matches []match[L], most float64) *corpus.Reading {
	r := &corpus.Reading{Words: make(map[string]corpus.Word, len(matches)), OnlyStopWords: w.onlyStopWords()}
	for _, l := range w.Languages {
		r.Languages = append(r.Languages, l.Name())
	}
	for _, m := range matches {
		word := corpus.Word{Text: m.typed.Text}
		for _, compound := range m.compounds {
			word.Compounds = append(word.Compounds, compound.Word)
			word.Weight = compound.Weight / most
		}
		for _, term := range m.terms {
			word.Text = strings.TrimSuffix(term.Word, JointMark)
			word.Weight = term.Weight / most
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
func (w *weigher[L]) onlyStopWords() bool {
	for _, t := range w.parsed.Terms {
		if t.Kind == analysis.Code && w.held[t.Text].Count > 0 {
			return false
		}
	}
	return w.parsed.OnlyStopWords
}
