package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fusion"
)

// foldDuplicates makes one candidate of those that have the same words under the same headings. Passages that differ
// at all stay apart, since the difference may be the very figure that is asked for.
func foldDuplicates(db backend.Reader, candidates []*candidate) ([]*candidate, error) {
	var groups [][]*candidate
	for _, c := range candidates {
		if err := c.loadChunk(db); err != nil {
			return nil, err
		}
		at, err := groupOf(db, groups, c)
		if err != nil {
			return nil, err
		}
		if at < 0 {
			groups = append(groups, []*candidate{c})
		} else {
			groups[at] = append(groups[at], c)
		}
	}

	var folded []*candidate
	// A document that represents one group represents later groups too, so that its chunks can be joined.
	representatives := map[uint64]bool{}
	for _, group := range groups {
		at := max(0, slices.IndexFunc(group, func(c *candidate) bool { return representatives[c.Key] }))
		// Code keeps its best-ranked copy, or a definition could be quoted from a vendored file or a test.
		if group[0].isCode {
			at = 0
		}
		chosen := group[at]
		chosen.isPinned = group[0].isPinned
		chosen.Score = group[0].Score
		chosen.shift = group[0].shift
		chosen.copies = slices.Delete(group, at, at+1)
		representatives[chosen.Key] = true
		folded = append(folded, chosen)
	}
	return folded, nil
}

// groupOf returns the index of the group that a candidate repeats, or -1. It reads only texts that could be the same.
func groupOf(db backend.Reader, groups [][]*candidate, c *candidate) (int, error) {
	const whiteSpace = 16 // Copies may differ in length by this many bytes.
	for i, group := range groups {
		other := group[0]
		difference := (c.chunk.End - c.chunk.Start) - (other.chunk.End - other.chunk.Start)
		if max(difference, -difference) > whiteSpace || !slices.Equal(c.chunk.Headings, other.chunk.Headings) {
			continue
		}
		if err := load(db, []*candidate{c, other}, (*candidate).loadText); err != nil {
			return -1, err
		}
		if c.entry.Picture == other.entry.Picture && slices.Equal(strings.Fields(c.text), strings.Fields(other.text)) {
			return i, nil
		}
	}
	return -1, nil
}

// priority is the value by which a candidate is ordered: its score, lowered by any penalty of the rules for code.
func (c *candidate) priority() float64 {
	if c.shift == 0 {
		return c.Score
	}
	return fusion.Logistic(fusion.LogOdds(c.Score) + c.shift)
}

func sortByPriority(candidates []*candidate) {
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.priority(), a.priority()) })
}

// countPinned returns how many candidates are pinned. Pinned candidates always come first.
func countPinned(candidates []*candidate) (n int) {
	for n < len(candidates) && candidates[n].isPinned {
		n++
	}
	return n
}

// diversify returns up to limit candidates, with near copies and further hits from one document moved down.
func diversify(candidates []*candidate, limit int, loadText func(*candidate) error) ([]*candidate, error) {
	hits := make([]fusion.Contender, len(candidates))
	for i, c := range candidates {
		hits[i] = fusion.Contender{Key: c.Key, Score: c.priority(), IsPinned: c.isPinned}
		if c.chunk != nil && c.chunk.Pages[0] > 0 {
			hits[i].Stretch = fusion.StretchOf(c.Chunk)
		}
	}
	order, err := fusion.Spread(hits, limit, func(i int) (string, error) {
		err := loadText(candidates[i])
		return candidates[i].text, err
	})
	ordered := make([]*candidate, len(order))
	for i, at := range order {
		ordered[i] = candidates[at]
	}
	return ordered, err
}

// capScores lowers each score that exceeds the one before it, so that scores never rise down a reordered list.
func capScores(candidates []*candidate) {
	for i := 1; i < len(candidates); i++ {
		c := candidates[i]
		ceiling := candidates[i-1].Score
		if c.Score > ceiling {
			c.explain("demoted_from", c.Score)
			c.Score = ceiling
		}
	}
}

// explain records one part of the candidate's score for [Result.Explain].
func (c *candidate) explain(part string, value float64) {
	if c.Parts == nil {
		c.Parts = map[string]float64{}
	}
	c.Parts[part] = value
}
