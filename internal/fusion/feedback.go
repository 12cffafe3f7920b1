package fusion

import (
	"context"
	"math"
	"slices"
)

// addFeedback favours the candidates that resemble the first hits, which say
// what the query is about in the collection's own words. It does what moving
// the query's vector towards them would, without a second search.
func (s *scorer) addFeedback(ctx context.Context, p *pool) error {
	first := slices.DeleteFunc(p.best(guideCount, nil), func(c *candidate) bool { return c.relevance <= 0 })
	if len(first) > 0 {
		s.estimateFeedback(p, first[0].relevance)
	}
	first = slices.DeleteFunc(first, func(c *candidate) bool { return c.space < 0 })
	if len(first) == 0 {
		return nil
	}
	space, best := first[0].space, first[0].relevance
	guides := make([]Match, len(first))
	for i, c := range first {
		guides[i] = Match{c.Ref, guideWeight(c.relevance, best)}
	}
	likeness, err := s.spaces[space].Likeness(ctx, guides, p.refs)
	if err != nil {
		return err
	}
	// Measured from the pool's mean to its most, likeness is on one scale for all models.
	sum, count, most := 0.0, 0.0, math.Inf(-1)
	for _, l := range likeness {
		if !math.IsNaN(l) {
			sum, count, most = sum+l, count+1, max(most, l)
		}
	}
	mean := min(sum/count, most-1e-6)
	for i, l := range likeness {
		if c := &p.candidates[i]; !math.IsNaN(l) {
			// Feedback comes from vectors, so it is trusted no more than they are.
			c.feedback = s.coverage.trust * feedbackShare * best * (ramp(l, mean, most) - 0.5)
			c.relevance += c.feedback
		}
	}
	return nil
}

// estimateFeedback gives the candidates without a vector what a guide gains by resembling itself.
// Without it they would lose the first place to slightly worse chunks that have a vector.
func (s *scorer) estimateFeedback(p *pool, best float64) {
	greatestGain := s.coverage.trust * feedbackShare * best / 2
	for i := range p.candidates {
		c := &p.candidates[i]
		if c.space < 0 {
			c.feedback = greatestGain * guideWeight(c.relevance, best)
			c.relevance += c.feedback
		}
	}
}

// guideWeight is 1 for the best hit, and falls quickly for those behind it.
func guideWeight(relevance, best float64) float64 {
	return math.Exp((relevance/best - 1) / guideSpread)
}
