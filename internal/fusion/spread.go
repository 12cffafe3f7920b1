package fusion

import "math"

// Reach returns how many hits [Spread] chooses among to fill n places.
func Reach(n int) int { return n + lookAhead }

// A Contender is a hit that competes for a place.
type Contender struct {
	// Key identifies the hit's document.
	Key uint64
	// Stretch is the part of a long document that the hit is from. Only hits from the same stretch are siblings.
	Stretch int
	Score   float64
	// IsPinned keeps the hit in its place. Pinned hits must come first.
	IsPinned bool
}

// StretchOf returns the stretch that a chunk of a book or a report is in. A stretch is about as long as a [Context],
// which lifts all its chunks alike. Those chunks would crowd out the rest of their document if they were not spread.
func StretchOf(chunk int) int { return chunk / contextChunks }

type stretch struct {
	key   uint64
	index int
}

func (c Contender) stretch() stretch { return stretch{c.Key, c.Stretch} }

// Spread returns the indexes of up to limit hits, in the order in which to show them. Hits must come best first.
// A hit moves behind slightly worse ones if it repeats the words of an earlier hit or is from the same document, but
// none is dropped. text is called only for the hits that could win a place.
//
// Each place is filled from a range of the hits that does not depend on limit, so a greater limit extends the
// same order.
func Spread(hits []Contender, limit int, text func(i int) (string, error)) ([]int, error) {
	type state struct {
		sketch *sketch
		// copies is how many of the placed hits this one repeats, and compared is how many it was compared with.
		copies, compared int
		placed           bool
	}
	states := make([]state, len(hits))
	fromStretch := map[stretch]int{}
	var order []int
	for len(order) < min(limit, len(hits)) {
		best, highest := -1, -1.0
		for i, hit := range hits[:min(len(hits), Reach(len(order)+1))] {
			if hit.Score <= highest {
				break
			}
			s := &states[i]
			if s.placed || hit.priority(fromStretch[hit.stretch()], s.copies) <= highest {
				continue
			}
			if s.sketch == nil {
				words, err := text(i)
				if err != nil {
					return nil, err
				}
				s.sketch = sketchOf(words)
			}
			for ; s.compared < len(order); s.compared++ {
				if s.sketch.overlap(states[order[s.compared]].sketch) >= copyOverlap {
					s.copies++
				}
			}
			priority := hit.priority(fromStretch[hit.stretch()], s.copies)
			if priority > highest {
				best, highest = i, priority
			}
		}
		states[best].placed = true
		fromStretch[hits[best].stretch()]++
		order = append(order, best)
	}
	return order, nil
}

// priority is the score with which a hit competes for the next place, given how many of its siblings and copies
// have been placed.
func (c Contender) priority(siblings, copies int) float64 {
	if c.IsPinned {
		return math.Inf(1)
	}
	score := c.Score
	if siblings+copies == 0 {
		return score
	}
	// The penalty applies to the odds, because good scores all lie close to 1 and would hardly be told apart.
	score = min(score, 1-minProbability)
	odds := score / (1 - score) * math.Pow(siblingOdds, float64(siblings)) * math.Pow(copyOdds, float64(copies))
	return max(odds/(1+odds), min(score/2, minPriority))
}
