package fusion

// The mix of the two signals.
const (
	// keywordWeight is the share of keywords for a query in plain words. It rises
	// to literalWeight for one that is all names and numbers, or that the model
	// has not understood.
	keywordWeight = 0.3
	literalWeight = 0.7
	// Between these similarities of its nearest chunk, a query comes to be taken
	// for understood.
	understoodFrom = 0.2
	understoodAt   = 0.4
	// unembeddedShare discounts a chunk that only its keywords speak for,
	// because it has no vector yet.
	unembeddedShare = 0.9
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

// The logistic curve from relevance to score.
const (
	scoreMidpoint = 0.4
	scoreSpread   = 0.1
	// vectorMidpoint is for vectors alone. It is higher because some chunk is
	// always near by chance, and no keywords are there to disagree.
	vectorMidpoint = 0.45
)

// The number of candidates taken from each search.
const (
	minDepth    = 64
	depthGrowth = 4
	maxDepth    = 4096
)
