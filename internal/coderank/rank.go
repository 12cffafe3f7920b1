package coderank

import (
	"math"
	"slices"

	"github.com/anole/anole/internal/fusion"
	"github.com/anole/anole/internal/symbol"
)

// Rank applies the rules to some passages, and returns those that come first, in order.
// The others are to follow by their scores and shifts.
func (q *Query) Rank(passages []*Passage, isRepository bool) (pinned []*Passage) {
	if !slices.ContainsFunc(passages, (*Passage).IsCode) {
		return nil
	}
	var ruled []*Passage
	best := definitionScore
	for _, p := range passages {
		p.role = roleOf(p, isRepository)
		p.Parts = map[string]float64{}
		best = max(best, p.Score)
		if p.role != note {
			ruled = append(ruled, p)
		}
	}
	meant := q.meant(passages)
	q.weigh(ruled)
	settle(ruled)
	if len(meant) == 0 {
		return nil
	}

	if prose := q.proseMeant(passages, meant[0], isRepository); prose != nil {
		pinned = append(pinned, prose)
		best = prose.Score
	}
	for _, m := range meant {
		m.passage.Parts = map[string]float64{"definition": float64(m.spelling) / float64(symbol.Exact)}
		m.passage.Score = best
		pinned = append(pinned, m.passage)
	}
	for _, p := range pinned {
		p.IsPinned = true
		p.Shift = 0
	}
	return pinned
}

// settle turns the sums of the rules into scores and shifts. The rules say which passage is best, and not that a query
// is better or worse answered than it was. So no score rises above the best one, and the winner keeps at least its
// own, even if it is a test.
func settle(passages []*Passage) {
	bestScore := math.Inf(-1)
	bestClaim := math.Inf(-1)
	winner := passages[0]
	for _, p := range passages {
		logOdds := fusion.LogOdds(p.Score)
		bestScore = max(bestScore, logOdds)
		if logOdds+p.Shift > bestClaim {
			bestClaim = logOdds + p.Shift
			winner = p
		}
	}
	correction := min(max(0, -winner.Shift), bestScore-bestClaim)
	for _, p := range passages {
		p.Shift += correction
		if p.Shift > 0 && p.Score > 0 {
			p.Score = fusion.Logistic(fusion.LogOdds(p.Score) + p.Shift)
			p.Shift = 0
		}
	}
}

// IsCrowded reports whether nearly all of some passages would give way, as when they are from a vendored library.
// The source code that they should give way to may then be further down.
func (q *Query) IsCrowded(passages []*Passage, isRepository bool) bool {
	const leastShare = 0.8
	givingWay := 0.0
	for _, p := range passages {
		if q.penaltyOf(roleOf(p, isRepository)) > 0 {
			givingWay++
		}
	}
	return givingWay > leastShare*float64(len(passages))
}
