package chunkers

import (
	"hash/crc32"
	"math"
	"strings"
)

// The structure chunker takes the cut that costs least. Only the ratios of the
// costs matter: a cut between paragraphs is free, and one that is a third of
// the size away from the ideal length costs 1.
const (
	unevenCost   = 3   // for each size by which a chunk misses the ideal length
	fragmentCost = 6   // for leaving a fragment that is too short to quote
	blockCost    = 1.5 // for parting a block from the text or the block before it
	leadInCost   = 4   // for cutting after a colon that introduces something
	orphanCost   = 100 // for ending a chunk in or after a heading, or the header of a table
)

var (
	proseCost = [...]float64{
		afterParagraph: 0,
		beforeItem:     0.75,
		afterSentence:  2,
		afterLine:      3.5,
		afterClause:    4,
		afterWord:      5,
		midWord:        9,
	}
	// In code and tables only the ends of lines mean anything.
	linesCost = [...]float64{
		afterParagraph: 1,
		beforeItem:     2,
		afterSentence:  10,
		afterLine:      2,
		afterClause:    11,
		afterWord:      11,
		midWord:        15,
	}
)

// breakCost is the harm of cutting after a step, given the blocks on either side.
func breakCost(text string, s step, before, after block) float64 {
	switch {
	case s.next == len(text):
		return 0
	case before.heading, s.end <= before.headerEnd:
		return orphanCost + proseCost[s.boundary]
	case after.heading:
		return 0
	case before == after && !before.isProse():
		if s.boundary == afterSentence && strings.Contains(text[s.end:s.next], "\n") {
			return linesCost[afterLine]
		}
		return linesCost[s.boundary]
	case s.boundary >= beforeItem && (text[s.end-1] == ':' || strings.HasSuffix(text[:s.end], "：")):
		return leadInCost
	case !after.isProse():
		return blockCost
	}
	return proseCost[s.boundary]
}

// A section of over longSection times the size is not cut into equal chunks. Equal lengths tie every cut to the
// section's end, so one line added to a log would move all the cuts, and every chunk would be embedded again.
const longSection = 4

const (
	// In a long section, any chunk of this share of the size is long enough.
	longEnough = 0.6
	// shortfallCost is for each size by which a chunk there is shorter than that.
	shortfallCost = 6
	// maxTieBreak is the most that [tieBreak] adds. It is less than any two kinds of boundary differ by.
	maxTieBreak = 0.4
)

// A lengthTarget says how long the next chunk of a section should be. All its lengths are in characters.
type lengthTarget struct {
	// remaining is the length of the rest of the section.
	remaining int
	size      int
	// ideal is the length of each chunk if all were equal. It is zero in a long section.
	ideal int
	// minQuotable is the length below which a chunk is only a fragment.
	minQuotable int
}

func newLengthTarget(remaining, size int, isLong bool) lengthTarget {
	target := lengthTarget{remaining: remaining, size: size, minQuotable: size / 5}
	if !isLong {
		chunks := (remaining + size - 1) / size
		target.ideal = remaining / chunks
	}
	return target
}

// cost is the harm of ending the chunk after n characters.
func (target lengthTarget) cost(n int) float64 {
	var cost float64
	switch {
	case target.ideal > 0:
		cost = unevenCost * math.Abs(float64(n-target.ideal)) / float64(target.size)
	case n > target.size:
		cost = unevenCost * float64(n) / float64(2*target.size)
	default:
		cost = shortfallCost * max(longEnough-float64(n)/float64(target.size), 0)
	}
	for _, side := range [...]int{n, target.remaining - n} {
		if side > 0 && side < target.minQuotable {
			cost += fragmentCost * (1 - float64(side)/float64(2*target.minQuotable))
		}
	}
	return cost
}

// tieBreak returns a small cost that depends only on the text just before a cut, as in content-defined chunking. It
// decides between cuts that are equally good, so that after an edit the cuts soon fall where they fell before.
func tieBreak(before string) float64 {
	const window = 64
	sum := crc32.ChecksumIEEE([]byte(before[max(len(before)-window, 0):]))
	return maxTieBreak * float64(sum) / math.MaxUint32
}
