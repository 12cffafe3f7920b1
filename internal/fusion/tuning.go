package fusion

// These were chosen on the collections of docs/benchmarks.md, in the middle of
// ranges over which the results hardly change.

// The mix of the two signals.
const (
	// keywordWeight is the share of keywords for a query in plain words. It rises
	// to literalWeight for one that is all names and numbers, or that the model
	// has not understood.
	keywordWeight = 0.42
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
	maxBaseline  = 0.85
)

// Pictures, until a space has enough to speak for itself. These are rough values
// for CLIP and for a text model, and were not tuned.
const (
	usualMean        = 0.2
	usualDeviation   = 0.03
	captionMean      = 0.1
	captionDeviation = 0.09
	// deviationPrior is the number of pictures at which their own deviation is half trusted.
	deviationPrior = 2
	// deviationWorth makes a picture four deviations out as near as a good passage.
	deviationWorth = 0.15
)

// What a chunk's surroundings add.
const (
	contextChunks = 32
	// The shares of the context in each signal.
	keywordContext = 0.5
	vectorContext  = 0.3
	// leastContext is the part of a chunk's own value that its context counts for at least.
	leastContext = 0.7
)

// What the first hits say of the others.
const (
	guideCount = 5
	// guideSpread is the share of the best relevance by which a guide falls short
	// when it counts 1/e as much. It is small, so a clear winner stays first.
	guideSpread = 0.07
	// feedbackShare, of the best relevance, parts a chunk that is like the guides
	// from one that is not.
	feedbackShare = 0.25
)

// The logistic curve from relevance to score.
const (
	scoreSpread    = 0.09
	hybridMidpoint = 0.37
	// A search alone needs more, because some chunk always matches by chance and
	// the other search is not there to disagree.
	keywordMidpoint = 0.4
	vectorMidpoint  = 0.45
	// exactShift lowers the midpoint for a query that is literalAt or more names
	// and numbers, as its best keyword value goes from exactFrom to exactAt.
	exactShift = 0.16
	literalAt  = 0.5
	exactFrom  = 0.22
	exactAt    = 0.38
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
