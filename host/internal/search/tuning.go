package search

// The thresholds were chosen on PowerShell's training questions and on the sample folder; see docs/benchmarks.md.

// If even the best hit scores under its floor, nothing is relevant.
const (
	// relevantByKeyword and relevantByVector are the floors of a search by keywords alone and by vectors alone,
	// which score less than the two together.
	relevantByKeyword = 0.1
	relevantByVector  = 0.2
	// The floor of a hybrid search rises from relevantAmongFew at fewChunks to relevantAmongMany at manyChunks.
	// The more chunks there are, the nearer one of them comes by chance.
	relevantAmongFew  = 0.3
	relevantAmongMany = 0.35
	fewChunks         = 100
	manyChunks        = 5000
)

// These decide what a brief reply has.
const (
	// listedFrom is the score under which a hit is not worth a line.
	listedFrom = 0.1
	// To be quoted, a hit must score quotedFrom, and be within quotedWithin of the best.
	quotedFrom   = 0.15
	quotedWithin = 0.45
	// quotedBytes bounds the quoted passages, each of which costs citingBytes besides its text.
	// The best passage is quoted however long it is.
	quotedBytes = 4100
	citingBytes = 400
)

// These say how many candidates are retrieved.
const (
	// briefDepth gives a brief reply spare candidates, since it joins neighbouring chunks into one passage.
	briefDepth = 20
	// dateDepth is how many of the best hits are considered when the newest are to come first.
	dateDepth = 100
	// A reranker gets extraReranked hits more than are returned, within minReranked and maxReranked.
	extraReranked = 10
	minReranked   = 30
	maxReranked   = 110
	// maxSearchDepth ends the search for one hit from each document, if a few long documents have all the best hits.
	maxSearchDepth = 16 * maxTopK
)
