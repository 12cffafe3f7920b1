package fusion

import (
	"context"
	"math"
)

// scorer turns a candidate's values into relevance, on a scale where unrelated
// text is near 0 and a perfect match is 1.
type scorer struct {
	spaces []Space
	// baselines holds, for each space, the cosine of unrelated text.
	baselines []float64
	// weight is the share of keywords in the relevance.
	weight float64
	// standings are for the spaces of pictures, by their index.
	standings map[int]standing
	// midpoint is the relevance that scores one half.
	midpoint float64
	// coverage is measured only in a hybrid search.
	coverage coverage
}

func newScorer(keywords *Keywords, spaces []Space, tops [][]Match) *scorer {
	s := &scorer{spaces: spaces, midpoint: vectorMidpoint, standings: map[int]standing{}}
	embedded, closest := false, 0.0
	for i, space := range spaces {
		s.baselines = append(s.baselines, baseline(space, tops[i]))
		if space.Pictures {
			s.standings[i] = standingOf(space, tops[i])
			s.baselines[i] = s.standings[i].mean
		}
		embedded = embedded || space.Count > 0
		if len(tops[i]) > 0 {
			closest = max(closest, s.similarity(tops[i][0].Value, i))
		}
	}
	if keywords == nil {
		return s
	}
	s.weight, s.midpoint = 1, keywordMidpoint
	if embedded {
		// If even the nearest chunk is far, the model has not understood the query,
		// and the order of its hits is mostly noise.
		doubt := 1 - ramp(closest, understoodFrom, understoodAt)
		s.weight, s.midpoint = keywordWeight+(literalWeight-keywordWeight)*max(keywords.Literal, doubt), hybridMidpoint
	}
	// One mention of a code is all that its query asks for, though BM25 would
	// give more for several and the model sees nothing in it.
	if top := tops[len(spaces)]; len(top) > 0 {
		s.midpoint -= exactShift * ramp(keywords.Literal, 0, literalAt) * ramp(top[0].Value, exactFrom, exactAt)
	}
	return s
}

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

// similarity rescales the cosine in a space so that its baseline is 0.
func (s *scorer) similarity(cosine float64, space int) float64 {
	if s.spaces[space].Pictures {
		return s.standings[space].similarity(cosine)
	}
	return (cosine - s.baselines[space]) / (1 - s.baselines[space])
}

// judge sets the relevance of every candidate.
func (s *scorer) judge(ctx context.Context, p *pool) error {
	for i := range p.candidates {
		c := &p.candidates[i]
		c.space = -1
		for space := range s.spaces {
			if v := s.similarity(p.values[space][i], space); !math.IsNaN(v) && (c.space < 0 || v > c.vector.own) {
				c.space, c.cosine = space, p.values[space][i]
				c.vector = signal{v, s.similarity(p.contexts[space][i], space)}
			}
		}
		if keywords := len(s.spaces); keywords < len(p.values) {
			c.keyword = signal{p.values[keywords][i], p.contexts[keywords][i]}
		}
	}
	if s.hybrid() {
		s.coverage = s.measureCoverage(p)
	}
	for i := range p.candidates {
		c := &p.candidates[i]
		c.relevance = s.relevance(c)
	}
	if !s.hybrid() {
		return nil
	}
	return s.addFeedback(ctx, p)
}

// relevance mixes a candidate's signals. Feedback is added later.
func (s *scorer) relevance(c *candidate) float64 {
	switch s.weight {
	case 0:
		return c.vector.own
	case 1:
		return c.keyword.own
	}
	keyword := c.keyword.blend(keywordContext)
	vector := c.vector.blend(vectorContext)
	estimate := s.coverage.estimate(keyword)
	// A picture keeps its signal, because it has few words from which to estimate one.
	if c.space < 0 {
		vector = estimate
	} else if !s.spaces[c.space].Pictures {
		vector = s.coverage.shrink(vector, estimate)
	}
	return s.weight*keyword + (1-s.weight)*vector
}

func (s *scorer) hybrid() bool { return s.weight > 0 && s.weight < 1 }

// signal is what one search says of a chunk and of its context.
type signal struct{ own, context float64 }

// blend gives the context its share. A page that is about the query lifts its
// passages, while one that is not can only do so much harm to a passage that is.
func (s signal) blend(share float64) float64 {
	return (1-share)*s.own + share*max(s.context, leastContext*s.own)
}

// calibrate maps relevance to a score in 0 to 1, keeping the order.
func (s *scorer) calibrate(relevance float64) float64 {
	return logistic((relevance - s.midpoint) / scoreSpread)
}

// parts names the terms behind a candidate's score. docs/search.md explains them.
func (s *scorer) parts(c *candidate, score float64) map[string]float64 {
	parts := map[string]float64{"relevance": c.relevance, "midpoint": s.midpoint}
	if s.weight > 0 {
		parts["keyword"] = c.keyword.own
	}
	if c.space >= 0 {
		parts["cosine"], parts["baseline"], parts["vector"] = c.cosine, s.baselines[c.space], c.vector.own
	}
	if s.hybrid() {
		s.addHybridParts(parts, c)
	}
	if own := s.calibrate(c.relevance); own > score {
		parts["demoted_from"] = own
	}
	return parts
}

func (s *scorer) addHybridParts(parts map[string]float64, c *candidate) {
	parts["keyword_context"] = c.keyword.context
	parts["keyword_weight"] = s.weight
	parts["feedback"] = c.feedback
	estimate := s.coverage.estimate(c.keyword.blend(keywordContext))
	if c.space < 0 {
		parts["vector_estimate"] = estimate
		return
	}
	parts["vector_context"] = c.vector.context
	if s.coverage.trust < 1 && !s.spaces[c.space].Pictures {
		parts["vector_estimate"] = estimate
		parts["vector_trust"] = s.coverage.trust
	}
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }

// ramp rises from 0 to 1 as x goes from one value to the other.
func ramp(x, from, to float64) float64 { return clamp((x-from)/(to-from), 0, 1) }
