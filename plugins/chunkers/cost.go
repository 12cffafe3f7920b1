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
	crumbCost    = 6   // for leaving next to nothing on either side
	blockCost    = 1.5 // for parting a block from the text or the block before it
	leadInCost   = 4   // for cutting after a colon that introduces something
	strandedCost = 100 // for ending a chunk in or after a heading, or the header of a table
)

var (
	proseCost = [...]float64{
		afterParagraph: 0, beforeItem: 0.75, afterSentence: 2, afterLine: 3.5, afterClause: 4, afterWord: 5, midWord: 9,
	}
	// In code and tables only the ends of lines mean anything.
	linesCost = [...]float64{
		afterParagraph: 1, beforeItem: 2, afterSentence: 10, afterLine: 2, afterClause: 11, afterWord: 11, midWord: 15,
	}
)

// breakCost is the harm of cutting after a step, given the blocks on either side.
func breakCost(text string, s step, before, after block) float64 {
	switch {
	case s.next == len(text):
		return 0
	case before.heading, s.end <= before.headerEnd:
		return strandedCost + proseCost[s.seam]
	case after.heading:
		return 0
	case before == after && !before.isProse():
		if s.seam == afterSentence && strings.Contains(text[s.end:s.next], "\n") {
			return linesCost[afterLine]
		}
		return linesCost[s.seam]
	case s.seam >= beforeItem && (text[s.end-1] == ':' || strings.HasSuffix(text[:s.end], "：")):
		return leadInCost
	case !after.isProse():
		return blockCost
	}
	return proseCost[s.seam]
}

// longSection is, in sizes, the length above which a section's chunks are not made alike. Even lengths tie every
// cut to the section's end, so that a line added to a log would move them all, and have all embedded again.
const longSection = 4

const (
	// In a long section, any chunk of this share of the size is long enough.
	longEnough = 0.6
	// shortfallCost is for each size by which a chunk there is shorter than that.
	shortfallCost = 6
	// chanceCost is the most that [chance] adds. It is less than any two kinds of seam differ by.
	chanceCost = 0.4
)

// A balance prices the lengths of the next chunk of a section.
type balance struct {
	left  int // characters that remain in the section
	size  int
	ideal int // what each chunk would hold if they were all alike; zero in a long section
	crumb int // less than this is too little to quote
}

func newBalance(left, size int, isLong bool) balance {
	b := balance{left: left, size: size, crumb: size / 5}
	if !isLong {
		chunks := (left + size - 1) / size
		b.ideal = left / chunks
	}
	return b
}

// cost is the harm of ending the chunk after n characters.
func (b balance) cost(n int) float64 {
	cost := unevenCost * math.Abs(float64(n-b.ideal)) / float64(b.size)
	if b.ideal == 0 {
		cost = shortfallCost * max(longEnough-float64(n)/float64(b.size), 0)
		if n > b.size {
			cost = unevenCost * float64(n) / float64(2*b.size)
		}
	}
	for _, side := range [...]int{n, b.left - n} {
		if side > 0 && side < b.crumb {
			cost += crumbCost * (1 - float64(side)/float64(2*b.crumb))
		}
	}
	return cost
}

// chance picks among cuts that are equally good by the text before them, as content-defined chunking does.
// After an edit, the cuts thus soon fall where they fell before.
func chance(before string) float64 {
	const window = 64
	sum := crc32.ChecksumIEEE([]byte(before[max(len(before)-window, 0):]))
	return chanceCost * float64(sum) / math.MaxUint32
}
