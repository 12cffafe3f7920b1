package fusion

import (
	"math"

	"github.com/anole/anole/internal/ablation"
)

// These were chosen on the collections of docs/benchmarks.md, in the middle of
// ranges over which the results hardly change.

// These are variables so that the benchmark can turn each off and measure what it is worth. Nothing else changes them.
var (
	// contextShare is the share of a chunk's surroundings in its keyword signal.
	contextShare = 0.5
	// feedbackShare is the gap that feedback opens between a chunk that resembles the first hits and one that does
	// not, as a share of the best relevance.
	feedbackShare = 0.28
	// The weight of keywords rises from keywordWeight towards literalWeight for two reasons. literalShare scales the
	// first, that the query has names, numbers or typos. doubtShare scales the second, that no vector is near it.
	literalShare = 1.0
	doubtShare   = 1.0
	// exactShift is how far the midpoint is lowered when a name or a number of the query is matched exactly.
	exactShift = 0.16
	// chanceSlope is what the midpoint rises by when a database grows e-fold.
	chanceSlope = 0.02
	// maxBaseline bounds the estimated cosine of unrelated text, so that some of the scale is left above it.
	maxBaseline = 0.85
	// captionGain multiplies a caption's vector signal. A caption is often a list of labels, which is never as near to
	// a query as a passage that answers it.
	captionGain = 1.4
	// guessedWords is 1 if a picture's words are taken for guesses, and 0 if they count as a passage's do.
	guessedWords = 1.0
)

// Parts lists the variables above for the benchmark that turns each off in turn. See package ablation.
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

// These mix the keyword signal with the vector signal.
const (
	// keywordWeight is the share of keywords for a query in plain words. It rises
	// to literalWeight for one that is all names and numbers, or that the model
	// has not understood.
	keywordWeight = 0.45
	literalWeight = 0.7
	// The embedding model has not understood a query whose nearest chunk has a similarity under understoodFrom, and
	// has fully understood it from understoodAt.
	understoodFrom = 0.2
	understoodAt   = 0.4
)

// These estimate the cosine of unrelated text.
const (
	// baselinePrior is the number of chunks at which their mean is half trusted.
	baselinePrior = 8
	// As the mean cosine goes from anisotropicFrom to anisotropicAt, it is trusted however few chunks there are.
	anisotropicFrom = 0.5
	anisotropicAt   = 0.7
)

// These scale the cosines between a query and pixels. They are rough values for CLIP, and were not tuned.
const (
	// usualMean and usualDeviation are assumed until a space has enough pictures to measure its own.
	usualMean      = 0.2
	usualDeviation = 0.03
	// deviationPrior is the number of pictures at which their own deviation is half trusted.
	deviationPrior = 2
	// deviationWorth turns standard deviations into similarity. A picture that lies four of them above the mean then
	// counts as much as a good passage.
	deviationWorth = 0.15
)

// contextChunks is the greatest number of chunks in a [Context].
const contextChunks = 32

// These choose the guides: the first hits, with which feedback compares every candidate.
const (
	// guideCount is how many of the first hits serve as guides.
	guideCount = 5
	// guideSpread is the share of the best relevance by which a guide falls short
	// when it counts 1/e as much. It is small, so a clear winner stays first.
	guideSpread = 0.07
)

// These shape the logistic curve from relevance to score.
const (
	// scoreSpread is the gain in relevance that multiplies the odds of a score by e.
	scoreSpread = 0.09
	// hybridMidpoint is the relevance that scores one half in a hybrid search.
	hybridMidpoint = 0.38
	// keywordMidpoint and vectorMidpoint are higher, because some chunk always matches one search by chance, and
	// the other search is not there to disagree.
	keywordMidpoint = 0.39
	vectorMidpoint  = 0.45
	// literalAt is the share of a query's weight in names and numbers from which exactShift applies in full.
	literalAt = 0.5
	// exactShift fades in as the best keyword value goes from exactFrom to exactAt.
	exactFrom = 0.22
	exactAt   = 0.38
)

// The midpoints are those of a database of usualChunks, and follow its size from fewChunks to manyChunks.
const (
	fewChunks   = 50
	usualChunks = 5000
	manyChunks  = 10_000
)

// These decide when a quoted phrase is preferred rather than demanded.
const (
	// proseWords is the number of words outside the quotes from which a query is prose that cites a term.
	proseWords = 20
	// relevantScore is what a hit with the phrase must score for the hits without it to be left out.
	relevantScore = 0.5
	// phraseLogOdds doubles the odds of a hit that has a preferred phrase.
	phraseLogOdds = math.Ln2
)

// These set the number of candidates that a round of [Rank] takes from each search.
const (
	// firstDepth is the number for the first round.
	firstDepth = 64
	// depthGrowth multiplies it for each further round.
	depthGrowth = 4
)

// These say how far [Spread] moves a hit down.
const (
	// lookAhead is how far down the ranking a place may be filled from.
	lookAhead = 40
	// copyOverlap is the share of pairs of words from which a text is a copy.
	// One changed word in fifteen leaves about this much.
	copyOverlap = 0.75
	// Each earlier hit from the same document multiplies a hit's odds by siblingOdds, and each earlier copy of its
	// text multiplies them by copyOdds.
	siblingOdds = 0.6
	copyOdds    = 0.1
	// minPriority keeps a good hit ahead of those that have little to do with the
	// query, however often it repeats others.
	minPriority = 0.25
)

// firstShare and secondShare weigh the log odds of the first ranking and of a cross-encoder in [Blend].
const (
	firstShare  = 0.8
	secondShare = 0.1
)
