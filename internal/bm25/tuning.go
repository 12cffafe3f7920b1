package bm25

import (
	"github.com/anole/anole/internal/ablation"
	"github.com/anole/anole/internal/analysis"
)

// Weight is what one occurrence of a word adds to its frequency in a chunk.
// Weights are built into the postings, so changing one needs a new version of
// the segment format.
type Weight uint32

// The weights of the fields.
const (
	Body     Weight = 2
	Title    Weight = 4
	Heading  Weight = 4
	Tag      Weight = 4
	Path     Weight = 3
	Metadata Weight = 2
)

// These are BM25's parameters, at their usual values.
const (
	// K1 sets how soon repeats of a word stop counting. It is scaled, because a word of the body counts as two.
	K1 = 1.2 * float64(Body)
	// B sets how much a long chunk is marked down for its length.
	B = 0.75
)

// These multiply the weight of a query's term, by what kind of term it is.
const (
	// identifierWeight lets DEC-0054 as a whole beat a text that happens to hold DEC and 0054.
	identifierWeight = 2
	// hyphenatedWeight is for a compound of plain words, such as copy-editing, whose words are searched for too.
	hyphenatedWeight = 0.5
	// partWeight is for a further reading of a word, such as "conn" in maxConn, which would otherwise count twice.
	partWeight = 0.25
)

// queryWeight returns the factor for a term. named says that the query is nothing but an identifier that the corpus
// holds, in which case its words are only further readings.
func queryWeight(t analysis.Term, named bool) float64 {
	switch t.Kind {
	case analysis.Compound:
		if named || isLiteral(t) {
			return identifierWeight
		}
		return hyphenatedWeight
	case analysis.Number:
		return identifierWeight
	case analysis.Word:
		if named {
			return partWeight
		}
	case analysis.Part, analysis.Joint, analysis.Character:
		return partWeight
	}
	return 1
}

// pieceShare is what is left of a term's weight where it is only a piece of a longer
// name or word, so that max_conn ranks max_conn above max_conn_idle.
const pieceShare = 0.4

// These are variables so that the benchmark can turn each off and measure what it is worth. Nothing else changes them.
var (
	// repeatShare is what each repeat of a word in a paragraph adds to its weight. At 1 this is plain BM25.
	repeatShare = 1.0
	// commonShare is the weight of an everyday word, such as "use" or "way", which tells little even if it is rare.
	commonShare = 0.5
	// maxExpansions is the number of a query's words that are tried as parts of compounds, or split into parts.
	maxExpansions = 8.0
	// lengthPower says how steeply the keyword signal is raised for a query of more than questionTerms.
	lengthPower = 0.5
)

// Parts are what the ablation turns off.
var Parts = []ablation.Part{
	{Name: "repeats", Variable: &repeatShare},
	{Name: "common-words", Variable: &commonShare, Off: 1},
	{Name: "compound-words", Variable: &maxExpansions},
	{Name: "length-scale", Variable: &lengthPower},
}

// compoundsPerWord bounds the longer words that are searched for one word of a query.
const compoundsPerWord = 16

// These tell the kinds of query apart.
const (
	// questionTerms is the most terms that an ordinary question has.
	questionTerms = 6
	// termsPerUnspacedWord is how many terms one word of Chinese or Japanese gives. It is a rough figure, not tuned.
	termsPerUnspacedWord = 3
	// paragraphWords is the length from which a query is taken for a paragraph.
	paragraphWords = 40
	// vagueScale is what is left of the keyword signal of a sentence that has only everyday words.
	vagueScale = 0.1
)

// These cap the scores of queries that cannot be trusted.
const (
	// stopWordCeiling is for a query that is nothing but stop words.
	stopWordCeiling = 0.25
	// correctedCeiling is for a query that is nothing but corrected words.
	correctedCeiling = 0.62
)

// absentShare is how much a further reading that no chunk holds still counts
// towards the most that a query could score. An absent word counts in full.
const absentShare = 0.5

// These set the tolerance of typos.
const (
	// A word is allowed one edit from oneEditFrom letters, and two edits from twoEditsFrom.
	oneEditFrom  = 4
	twoEditsFrom = 8
	// editShare is what is left of a word's weight after each edit.
	editShare = 0.7
	// uncorrectedShare is how far a corrected word still counts as absent. It may have been meant as written, and
	// show that the query is about something else.
	uncorrectedShare = 0.25
	// maxCorrections bounds the work on a query that is full of unknown words.
	maxCorrections = 8
)
