package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fusion"
)

// fold makes one candidate of those that have the same words under the same headings. Passages that differ at all stay
// apart, since the difference may be the very figure that is asked for.
func fold(db backend.Reader, candidates []*candidate) ([]*candidate, error) {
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
	// A document that stands for one group stands for the next too, so that its chunks can be joined.
	standing := map[uint64]bool{}
	for _, group := range groups {
		at := max(0, slices.IndexFunc(group, func(c *candidate) bool { return standing[c.Key] }))
		// A definition is not quoted from a vendored copy, nor source from a test.
		if group[0].isCode {
			at = 0
		}
		chosen := group[at]
		chosen.isPinned = group[0].isPinned
		chosen.Score = group[0].Score
		chosen.shift = group[0].shift
		chosen.copies = slices.Delete(group, at, at+1)
		standing[chosen.Key] = true
		folded = append(folded, chosen)
	}
	return folded, nil
}

// groupOf returns the index of the group that a candidate repeats, or -1. It reads only texts that could be the same.
func groupOf(db backend.Reader, groups [][]*candidate, c *candidate) (int, error) {
	const whiteSpace = 16 // the bytes by which copies may differ in length
	for i, group := range groups {
		other := group[0]
		difference := (c.chunk.End - c.chunk.Start) - (other.chunk.End - other.chunk.Start)
		if max(difference, -difference) > whiteSpace || !slices.Equal(c.chunk.Headings, other.chunk.Headings) {
			continue
		}
		if err := loadAll(db, []*candidate{c, other}); err != nil {
			return -1, err
		}
		if c.entry.Picture == other.entry.Picture && slices.Equal(strings.Fields(c.text), strings.Fields(other.text)) {
			return i, nil
		}
	}
	return -1, nil
}

// claim is the score with which a candidate competes for a place.
func (c *candidate) claim() float64 {
	if c.shift == 0 {
		return c.Score
	}
	return fusion.Logistic(fusion.LogOdds(c.Score) + c.shift)
}

func sortByClaim(candidates []*candidate) {
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.claim(), a.claim()) })
}

// countPinned returns how many candidates are pinned. They are the first.
func countPinned(candidates []*candidate) (n int) {
	for n < len(candidates) && candidates[n].isPinned {
		n++
	}
	return n
}

// spread takes limit of the candidates, and makes repeats give way to other passages.
func spread(candidates []*candidate, limit int, loadText func(*candidate) error) ([]*candidate, error) {
	hits := make([]fusion.Contender, len(candidates))
	for i, c := range candidates {
		hits[i] = fusion.Contender{Key: c.Key, Score: c.claim(), IsPinned: c.isPinned}
		if c.chunk != nil && c.chunk.Pages[0] > 0 {
			hits[i].Stretch = fusion.StretchOf(c.Chunk)
		}
	}
	order, err := fusion.Spread(hits, limit, func(i int) (string, error) {
		err := loadText(candidates[i])
		return candidates[i].text, err
	})
	spread := make([]*candidate, len(order))
	for i, at := range order {
		spread[i] = candidates[at]
	}
	return spread, err
}

// descend lowers each score that exceeds the one before it.
func descend(candidates []*candidate) {
	for i := 1; i < len(candidates); i++ {
		if c, most := candidates[i], candidates[i-1].Score; c.Score > most {
			c.explain("demoted_from", c.Score)
			c.Score = most
		}
	}
}

func (c *candidate) explain(part string, value float64) {
	if c.Parts == nil {
		c.Parts = map[string]float64{}
	}
	c.Parts[part] = value
}
