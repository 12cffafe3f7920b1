package fusion

import "math"

// midpointOf returns the relevance that scores one half. The keywords are nil in a search by vectors alone, and
// bestKeyword is their greatest value. The second result is how far an exact match has lowered the first.
func midpointOf(keywords *Keywords, bestKeyword float64, vectors int) (midpoint, lowered float64) {
	if keywords == nil {
		return vectorMidpoint + chanceShift(float64(vectors)), 0
	}
	midpoint = hybridMidpoint
	if vectors == 0 {
		midpoint = keywordMidpoint
	}
	// A query such as "E1042" is fully answered by one mention, although BM25 would give more for several and the
	// embedding model sees no meaning in it.
	exact := exactShift * ramp(keywords.Literal, 0, literalAt) * ramp(bestKeyword, exactFrom, exactAt)
	chance := chanceShift(keywords.Chunks)
	// An exact match and a small database both make chance unlikely, so only the greater reduction counts.
	lowered = max(0, exact+min(chance, 0))
	return midpoint + chance - lowered, lowered
}

// chanceShift moves the midpoint with the size of a database. Among many chunks some match any query by chance,
// and among few the same match means more.
func chanceShift(chunks float64) float64 {
	return chanceSlope * math.Log(clamp(chunks, fewChunks, manyChunks)/usualChunks)
}
