package fusion

import (
	"math"

	"github.com/anole/anole/internal/ablation"
)

// These were chosen on the collections of docs/benchmarks.md, in the middle of
// ranges over which the results hardly change.

// The strengths of the parts that the ablation turns off. Nothing else changes them.
var (
	// contextShare is the share of a chunk's surroundings in its keyword signal.
	contextShare = 0.5
	// feedbackShare, of the best relevance, parts a chunk that is like the first hits from one that is not.
	feedbackShare = 0.28
	// literalShare and doubtShare multiply the two reasons to go from keywordWeight towards literalWeight.
	literalShare = 1.0
	doubtShare   = 1.0
	// exactShift lowers the midpoint for a query that is literalAt or more names
	// and numbers, as its best keyword value goes from exactFrom to exactAt.
	exactShift = 0.16
	// chanceSlope is what the midpoint rises by when a database grows e-fold.
	chanceSlope = 0.02
	// maxBaseline bounds the cosine of unrelated text.
	maxBaseline = 0.85
	// captionGain makes up for a caption's labels, which are further from a sentence than a passage that answers it.
	captionGain = 1.4
	// guessedWords is 1 if a picture's words are taken for guesses, and 0 if they count as a passage's do.
	guessedWords = 1.0
)

// Parts are what the ablation turns off.
var Parts = []ablation.Part{
	{Name: "context", Variable: &contextShare},
	{Name: "feedback", Variable: &feedbackShare},
	{Name: "literal-weight", Variable: &literalShare},
	{Name: "doubt", Variable: &doubtShare},
	{Name: "exact-shift", Variable: &exactShift},
	{Name: "database-size", Variable: &chanceSlope},
	{Name: "baseline", Variable: &maxBaseline},
	{Name: "caption-gain", Variable: &captionGain, Off: 1},
	{Name: "guessed-words", Variable: &guessedWords},
}

// The mix of the two signals.
const (
	// keywordWeight is the share of keywords for a query in plain words. It rises
	// to literalWeight for one that is all names and numbers, or that the model
	// has not understood.
	keywordWeight = 0.45
	literalWeight = 0.7
	// Between these similarities of its nearest chunk, a query comes to be taken
	// for understood.
	understoodFrom = 0.2
	understoodAt   = 0.4
)

// The cosine of unrelated text.
const (
	// baselinePrior is the number of chunks at which their mean is half trusted.
	baselinePrior = 8
	// Between these mean cosines, a model comes to be taken for squeezed.
	squeezedFrom = 0.5
	squeezedAt   = 0.7
)

// The vectors of pixels, until a space has enough to speak for itself. These are
// rough values for CLIP, and were not tuned.
const (
	usualMean      = 0.2
	usualDeviation = 0.03
	// deviationPrior is the number of pictures at which their own deviation is half trusted.
	deviationPrior = 2
	// deviationWorth makes a picture four deviations out as near as a good passage.
	deviationWorth = 0.15
)

// contextChunks is the most chunks that count as one's surroundings.
const contextChunks = 32

// What the first hits say of the others.
const (
	guideCount = 5
	// guideSpread is the share of the best relevance by which a guide falls short
	// when it counts 1/e as much. It is small, so a clear winner stays first.
	guideSpread = 0.07
)

// The logistic curve from relevance to score.
const (
	scoreSpread    = 0.09
	hybridMidpoint = 0.38
	// A search alone needs more, because some chunk always matches by chance and
	// the other search is not there to disagree.
	keywordMidpoint = 0.39
	vectorMidpoint  = 0.45
	// These say when exactShift applies.
	literalAt = 0.5
	exactFrom = 0.22
	exactAt   = 0.38
)

// The midpoints are those of a database of usualChunks, and follow its size from fewChunks to manyChunks.
const (
	fewChunks   = 50
	usualChunks = 5000
	manyChunks  = 10_000
)

// When a quoted phrase is only preferred.
const (
	// proseWords is the number of words outside the quotes from which a query is prose that cites a term.
	proseWords = 20
	// relevantScore is what a hit with the phrase must score for the hits without it to be left out.
	relevantScore = 0.5
	// phraseLogOdds doubles the odds of a hit that has a preferred phrase.
	phraseLogOdds = math.Ln2
)

// The number of candidates that a round takes from each search.
const (
	firstDepth  = 64
	depthGrowth = 4
)

// How hits give way to others.
const (
	// lookAhead is how far down the ranking a place may be filled from.
	lookAhead = 40
	// copyOverlap is the share of pairs of words from which a text is a copy.
	// One changed word in fifteen leaves about this much.
	copyOverlap = 0.75
	// Each earlier hit from the same document, and each earlier copy, multiplies
	// a hit's odds by so much.
	siblingOdds = 0.6
	copyOdds    = 0.1
	// leastClaim keeps a good hit ahead of those that have little to do with the
	// query, however often it repeats others.
	leastClaim = 0.25
)

// The weights of the first ranking and of a cross-encoder in [Blend].
const (
	firstShare  = 0.8
	secondShare = 0.1
)
