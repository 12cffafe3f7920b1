package text

import (
	"context"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/top"
)

const (
	// window is the number of chunks that are scored together. A small window has tighter bounds, and a large one
	// spreads the work of setting it up over more chunks.
	window = 4096
	// seekCost is how many postings can be walked in the time of one seek.
	seekCost = 8
	// slackShare is how much of the score to beat may be left to optional terms.
	// With all of it, nearly every chunk stays a candidate and is looked up.
	slackShare = 0.9
)

// maxScore finds the best chunks without scoring all, by the algorithm block-max MaxScore. It takes a window of chunks
// at a time, and knows the most that each term can add to one of them.
//
// Suppose that the score to beat is 10, and that "rotate" can add 9 and "key" 3. A chunk that has only "key" cannot get
// in, so "key" is called optional and "rotate" essential. Only the postings of essential terms are walked, and give the
// candidates. The optional terms are then added one by one, to the candidates that can still reach 10.
type maxScore struct {
	norm     norm
	best     *top.Heap
	segment  uint32
	reader   *Reader
	excluded *bitset.BitSet
	// The window runs from the chunk start up to end. The fields below number chunks from start.
	start, end uint32
	// candidates[:n] are the chunks that may still reach the threshold. The sums of all others are zero.
	candidates [window + 1]uint16
	n          uint
	sums       [window]uint32
}

func (m *maxScore) searchSegment(ctx context.Context, scorers []*scorer) error {
	m.end = 0
	for len(scorers) > 0 {
		m.start = m.nextAdmitted()
		if m.start >= m.reader.chunks() {
			break
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		m.end = min(m.start+window, m.reader.chunks())
		m.searchWindow(scorers)
	}
	return nil
}

// nextAdmitted returns the first chunk after the window that is not excluded. A narrow filter or a phrase thus skips
// whole windows.
func (m *maxScore) nextAdmitted() uint32 {
	if next, ok := m.excluded.NextClear(uint(m.end)); ok {
		return uint32(next)
	}
	return max(m.end, uint32(m.excluded.Len()))
}

// searchWindow offers the window's chunks that reach the threshold to the heap.
func (m *maxScore) searchWindow(scorers []*scorer) {
	threshold := m.threshold()
	// slack is the most that the terms not yet added can give a chunk.
	var slack int64
	for _, c := range scorers {
		c.bound = m.bound(c)
		slack += c.bound
	}
	if slack < threshold {
		return
	}

	// The essential terms bring in the candidates. The scorers come longest list first, so the lists that would cost
	// most to walk are the first to become optional.
	spare := int64(slackShare * float64(threshold))
	surplus := slack - threshold
	for _, c := range scorers {
		c.optional = c.bound < spare || c.bound == 0
		if c.optional {
			spare -= c.bound
			continue
		}
		m.addAll(c, c.bound-surplus)
		slack -= c.bound
	}

	// The optional terms, rarest first, are added to the candidates that can still reach the threshold.
	for _, c := range slices.Backward(scorers) {
		if !c.optional || c.bound == 0 {
			continue
		}
		m.keep(threshold - slack)
		if m.n == 0 {
			return
		}
		windows := int(m.reader.chunks()/window + 1)
		if int(m.n)*seekCost*windows > c.count {
			m.addByWalking(c)
		} else {
			m.addBySeeking(c)
		}
		slack -= c.bound
	}

	m.keep(threshold)
	for _, i := range m.candidates[:m.n] {
		chunk := m.start + uint32(i)
		if !m.excluded.Test(uint(chunk)) {
			m.best.Push(top.Item{Score: float64(m.sums[i]), Segment: m.segment, Chunk: chunk})
		}
		m.sums[i] = 0
	}
	m.n = 0
}

// threshold is the score that a chunk needs to enter the heap.
func (m *maxScore) threshold() int64 { return int64(max(m.best.Threshold(), 1)) }

// bound returns the most that a term adds to a chunk of the window.
func (m *maxScore) bound(c *scorer) int64 {
	if !c.skip(m.start) || c.size > 0 && c.chunk() >= m.end {
		return 0
	}
	var bound int64
	for block := c.block; block < c.blockCount(); block++ {
		bound = max(bound, m.norm.bound(c.weight, c.blockImpact(block)))
		if c.lastChunk(block) >= m.end-1 {
			break
		}
	}
	return bound
}

// keep drops the candidates whose sum is under least. Here and below, "%window" changes no index. It lets the
// compiler leave out the bounds check.
func (m *maxScore) keep(least int64) {
	var n uint
	for _, i := range m.candidates[:m.n] {
		sum := m.sums[i%window]
		// The mask is all ones if the sum is enough and otherwise zero, which spares a branch.
		mask := uint32((least - 1 - int64(sum)) >> 63)
		m.candidates[n%window] = i
		m.sums[i%window] = sum & mask
		n += uint(mask & 1)
	}
	m.n = n
}

// addAll adds a term to every chunk of the window that holds it. It skips the blocks in which the term cannot add
// least, which is what a chunk needs from it even if all other terms give their most.
func (m *maxScore) addAll(c *scorer, least int64) {
	for from := m.start; from < m.end && c.skip(from); from = c.lastChunk(c.block) + 1 {
		canMatter := least <= 0 || m.norm.bound(c.weight, c.blockImpact(c.block)) >= least
		if canMatter && c.seek(from) < m.end {
			m.addBlock(c)
		}
		if c.lastChunk(c.block) >= m.end {
			break
		}
	}
}

// addBlock is where a search spends its time. It stops at the end of the cursor's
// block or of the window.
func (m *maxScore) addBlock(c *scorer) {
	lengths := m.reader.lengths[2*int(m.start) : 2*int(m.end)]
	at, n := c.at, m.n
	weight, norm := c.weight, m.norm
	for ; at < c.size; at++ {
		i := uint(c.chunks.get(at) - m.start)
		if 2*i+1 >= uint(len(lengths)) {
			break
		}
		sum := m.sums[i%window]
		m.candidates[n] = uint16(i)
		n += uint((uint64(sum) - 1) >> 63) // This adds 1 if the sum was zero, so each candidate is listed once.
		length := uint16(lengths[2*i]) | uint16(lengths[2*i+1])<<8
		m.sums[i%window] = sum + norm.score(weight, c.frequencies.get(at), length)
	}
	c.at = min(at, c.size-1)
	m.n = n
}

// addByWalking adds a term to the candidates by walking its postings, which is quicker if they are many.
func (m *maxScore) addByWalking(c *scorer) {
	for chunk := c.seek(m.start); chunk < m.end; chunk = c.seek(c.last + 1) {
		at := c.at
		for ; at < c.size; at++ {
			i := c.chunks.get(at) - m.start
			if i >= window {
				break
			}
			if m.sums[i] != 0 {
				m.sums[i] += m.norm.score(c.weight, c.frequencies.get(at), m.reader.length(m.start+i))
			}
		}
		c.at = min(at, c.size-1)
		if c.last >= m.end-1 {
			break
		}
	}
}

// addBySeeking adds a term to the candidates by seeking each, which is quicker if they are few.
func (m *maxScore) addBySeeking(c *scorer) {
	slices.Sort(m.candidates[:m.n])
	for _, i := range m.candidates[:m.n] {
		chunk := m.start + uint32(i)
		if c.seek(chunk) == chunk {
			m.sums[i] += m.norm.score(c.weight, c.frequency(), m.reader.length(chunk))
		}
	}
}
