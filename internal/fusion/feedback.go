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
	first := slices.DeleteFunc(p.best(guideCount, nil), func(c *candidate) bool { return c.space < 0 || c.relevance <= 0 })
	if len(first) == 0 {
		return nil
	}
	space, best := first[0].space, first[0].relevance
	guides := make([]Match, len(first))
	for i, c := range first {
		guides[i] = Match{c.Ref, math.Exp((c.relevance/best - 1) / guideSpread)}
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
			c.feedback = feedbackShare * best * (ramp(l, mean, most) - 0.5)
			c.relevance += c.feedback
		}
	}
	return nil
}
