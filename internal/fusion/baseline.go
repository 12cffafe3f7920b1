package fusion

// baseline estimates the cosine between the query and unrelated text. It is
// near 0.1 for some models and 0.75 for others, so the corpus has to tell: it
// is the mean over all chunks but the nearest and its copies.
func baseline(space Space, top []Match) float64 {
	others, sum := float64(space.Count), space.Sum
	for _, m := range top[:min(len(top), firstDepth)] {
		if m.Value == top[0].Value {
			others, sum = others-1, sum-m.Value
		}
	}
	if others < 1 {
		return 0
	}
	mean := sum / others
	// A handful of chunks may all be relevant, so their mean counts for less,
	// unless it is so high that only a squeezed model explains it.
	squeezed := ramp(mean, squeezedFrom, squeezedAt)
	trust := max(others/(others+baselinePrior), squeezed)
	return clamp(mean*trust, 0, maxBaseline)
}
