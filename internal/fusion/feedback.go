package fusion

import (
	"context"
	"math"
	"slices"
)

// addFeedback favours the candidates that resemble the first hits, which are called guides here. The guides say what
// the query is about in the collection's own words. This is pseudo-relevance feedback: it does what moving the
// query's vector towards the guides would, without a second search.
func (s *scorer) addFeedback(ctx context.Context, p *pool) error {
	first := slices.DeleteFunc(p.best(guideCount, nil), func(c *candidate) bool { return c.relevance <= 0 })
	if len(first) > 0 {
		s.estimateFeedback(p, first[0].relevance)
	}
	first = slices.DeleteFunc(first, func(c *candidate) bool { return !c.hasVector() })
	if len(first) == 0 {
		return nil
	}

	space := first[0].space
	best := first[0].relevance
	guides := make([]Match, len(first))
	for i, c := range first {
		guides[i] = Match{c.Ref, guideWeight(c.relevance, best)}
	}
	likeness, err := s.spaces[space].Likeness(ctx, guides, p.refs)
	if err != nil {
		return err
	}

	// Measured from the pool's mean to its maximum, likeness is on one scale for all embedding models.
	mean, most := meanAndMax(likeness)
	for i, value := range likeness {
		if math.IsNaN(value) {
			continue
		}
		c := &p.candidates[i]
		// Feedback comes from vectors, so it is trusted no more than they are.
		c.feedback = s.coverage.trust * feedbackShare * best * (ramp(value, mean, most) - 0.5)
		c.relevance += c.feedback
	}
	return nil
}

// meanAndMax leaves out NaNs. It keeps the mean under the maximum, so that the gap between them can be a divisor.
func meanAndMax(values []float64) (mean, most float64) {
	const minGap = 1e-6
	var sum, count float64
	most = math.Inf(-1)
	for _, value := range values {
		if !math.IsNaN(value) {
			sum += value
			count++
			most = max(most, value)
		}
	}
	return min(sum/count, most-minGap), most
}

// estimateFeedback gives the candidates without a vector what a guide gains by resembling itself.
// Without it they would lose the first place to slightly worse chunks that have a vector.
func (s *scorer) estimateFeedback(p *pool, best float64) {
	greatestGain := s.coverage.trust * feedbackShare * best / 2
	for i := range p.candidates {
		c := &p.candidates[i]
		if !c.hasVector() {
			c.feedback = greatestGain * guideWeight(c.relevance, best)
			c.relevance += c.feedback
		}
	}
}

// guideWeight is 1 for the best hit, and falls quickly for those behind it.
func guideWeight(relevance, best float64) float64 {
	return math.Exp((relevance/best - 1) / guideSpread)
}
