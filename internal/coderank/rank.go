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
	definitions := q.definitionsToPin(passages)
	q.weigh(ruled)
	applyShifts(ruled)
	if len(definitions) == 0 {
		return nil
	}

	prose := q.proseToPin(passages, definitions[0], isRepository)
	if prose != nil {
		pinned = append(pinned, prose)
		best = prose.Score
	}
	for _, m := range definitions {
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

// applyShifts turns the sums of the rules into scores and shifts. The rules say which passage is best, and not that a
// query is better or worse answered than it was. So no score rises above the best one, and the winner keeps at least
// its own, even if it is a test.
func applyShifts(passages []*Passage) {
	bestScore := math.Inf(-1)
	bestShifted := math.Inf(-1)
	winner := passages[0]
	for _, p := range passages {
		logOdds := fusion.LogOdds(p.Score)
		bestScore = max(bestScore, logOdds)
		if logOdds+p.Shift > bestShifted {
			bestShifted = logOdds + p.Shift
			winner = p
		}
	}
	correction := min(max(0, -winner.Shift), bestScore-bestShifted)
	for _, p := range passages {
		p.Shift += correction
		if p.Shift > 0 && p.Score > 0 {
			p.Score = fusion.Logistic(fusion.LogOdds(p.Score) + p.Shift)
			p.Shift = 0
		}
	}
}

// IsCrowded reports whether nearly all of some passages would be penalised, as when they are from a vendored library.
// The project's own source code may then lie further down the ranking.
func (q *Query) IsCrowded(passages []*Passage, isRepository bool) bool {
	penalised := 0.0
	for _, p := range passages {
		if q.penaltyOf(roleOf(p, isRepository)) > 0 {
			penalised++
		}
	}
	return penalised > crowdedShare*float64(len(passages))
}
