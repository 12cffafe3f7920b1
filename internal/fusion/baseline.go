package fusion

// baseline estimates the cosine between the query and unrelated text. That is near 0.1 for some embedding models and
// 0.75 for others, so it is measured: it is the mean over all chunks but the nearest one and its copies.
func baseline(space Space, top []Match) float64 {
	others := float64(space.Count)
	sum := space.Sum
	for _, m := range top[:min(len(top), firstDepth)] {
		if m.Value == top[0].Value {
			others--
			sum -= m.Value
		}
	}
	if others < 1 {
		return 0
	}
	mean := sum / others
	// A handful of chunks may all be relevant, so their mean counts for less. The exception is a mean so high that
	// the model must be anisotropic, which is to say that it gives any two texts a high cosine.
	anisotropic := ramp(mean, anisotropicFrom, anisotropicAt)
	trust := max(others/(others+baselinePrior), anisotropic)
	return clamp(mean*trust, 0, maxBaseline)
}
