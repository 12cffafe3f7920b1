package fusion

import "math"

// scorer turns a candidate's values into relevance, on a scale where unrelated
// text is near 0 and a perfect match is 1.
type scorer struct {
	// baselines holds, for each space, the cosine of unrelated text.
	baselines []float64
	// weight is the share of keywords in the relevance.
	weight float64
}

func newScorer(keywords *Keywords, spaces []Space, tops [][]Match) *scorer {
	s := &scorer{}
	embedded, closest := false, 0.0
	for i, space := range spaces {
		s.baselines = append(s.baselines, baseline(space, tops[i]))
		embedded = embedded || space.Count > 0
		if len(tops[i]) > 0 {
			closest = max(closest, s.similarity(tops[i][0].Value, i))
		}
	}
	switch {
	case keywords == nil:
	case embedded:
		// If even the nearest chunk is far, the model has not understood the query,
		// and the order of its hits is mostly noise.
		doubt := clamp((understoodAt-closest)/(understoodAt-understoodFrom), 0, 1)
		s.weight = keywordWeight + (literalWeight-keywordWeight)*max(keywords.Literal, doubt)
	default:
		s.weight = 1
	}
	return s
}

// baseline estimates the cosine between the query and unrelated text. It is
// near 0.1 for some models and 0.75 for others, so the corpus has to tell: it
// is the mean over all chunks but the nearest and its copies.
func baseline(space Space, top []Match) float64 {
	others, sum := float64(space.Count), space.Sum
	for _, m := range top[:min(len(top), minDepth)] {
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
	squeezed := clamp((mean-squeezedFrom)/(squeezedAt-squeezedFrom), 0, 1)
	trust := max(others/(others+baselinePrior), squeezed)
	return clamp(mean*trust, 0, maxBaseline)
}

func (s *scorer) keyword(values []float64) float64 {
	if len(values) == len(s.baselines) {
		return 0
	}
	return values[len(s.baselines)]
}

// similarity rescales the cosine in a space so that its baseline is 0.
func (s *scorer) similarity(cosine float64, space int) float64 {
	return (cosine - s.baselines[space]) / (1 - s.baselines[space])
}

// nearest returns the space in which a chunk is most similar, or -1 if it has
// no vector.
func (s *scorer) nearest(values []float64) int {
	best := -1
	for i := range s.baselines {
		if !math.IsNaN(values[i]) && (best < 0 || s.similarity(values[i], i) > s.similarity(values[best], best)) {
			best = i
		}
	}
	return best
}

func (s *scorer) relevance(values []float64) float64 {
	var similarity float64
	if space := s.nearest(values); space >= 0 {
		similarity = s.similarity(values[space], space)
	} else if s.weight < 1 {
		return unembeddedShare * s.keyword(values)
	}
	return s.weight*s.keyword(values) + (1-s.weight)*similarity
}

func (s *scorer) parts(c candidate) map[string]float64 {
	parts := map[string]float64{"relevance": c.relevance}
	if s.weight > 0 {
		parts["keyword"] = s.keyword(c.values)
	}
	if space := s.nearest(c.values); space >= 0 {
		parts["cosine"] = c.values[space]
		parts["baseline"] = s.baselines[space]
		parts["vector"] = s.similarity(c.values[space], space)
		if s.weight > 0 {
			parts["keyword_weight"] = s.weight
		}
	}
	return parts
}

// calibrate maps relevance to a score in 0 to 1, keeping the order.
func (s *scorer) calibrate(relevance float64) float64 {
	midpoint := scoreMidpoint
	if s.weight == 0 {
		midpoint = vectorMidpoint
	}
	return 1 / (1 + math.Exp((midpoint-relevance)/scoreSpread))
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }
