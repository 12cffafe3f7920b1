package chunkers

import (
	"math"
	"strings"

	"github.com/anole/anole/sdk"
)

// The costs of a cut between two lines of code, on the scale of those in cost.go. One after a blank line is free.
const (
	adjacentCost     = 1.5
	indentCost       = 0.2 // for each column by which the next line is indented, so that outer statements stay whole
	afterCommentCost = 3   // for parting a comment from what it explains
	beforeCloserCost = 4   // for starting a chunk with the end of a block
	inSymbolCost     = 10
)

// cutLines appends the chunks of the code from start to the end of a text. It cuts between lines, and not
// inside one of the symbols, which are in order.
func cutLines(chunks []sdk.Range, text string, start int, symbols []*symbol, size int) []sdk.Range {
	remaining := runeCount(text[start:])
	isLong := remaining > longSection*size
	for start < len(text) {
		for len(symbols) > 0 && symbols[0].End <= start {
			symbols = symbols[1:]
		}
		lengths := newLengthTarget(remaining, size, isLong)
		cut, found := cheapestLineEnd(text, start, symbols, lengths)
		if !found {
			cut = cheapestCut(text, nil, start, lengths)
		}
		chunks = append(chunks, sdk.Range{Start: start, End: cut.end})
		remaining -= runeCount(text[start:cut.next])
		start = cut.next
	}
	return chunks
}

// cheapestLineEnd chooses the line after which the chunk that begins at start should end. It finds none if the first
// line is too long for a chunk, or if all the remaining text fits in one.
func cheapestLineEnd(text string, start int, symbols []*symbol, lengths lengthTarget) (best step, found bool) {
	if lengths.remaining <= lengths.size {
		return best, false
	}
	window := text[:advance(text, start, lengths.size+1)]
	leastCost := math.Inf(1)
	chars := 0
	for at := start; at < len(window); {
		line, _, isWhole := strings.Cut(window[at:], "\n")
		if !isWhole {
			break
		}
		end := trim(text, at, at+len(line)).End
		next := skipSpace(text, end)
		for len(symbols) > 0 && symbols[0].End <= end {
			symbols = symbols[1:]
		}
		cost := lineEndCost(line, text[end:next], text[next:]) + lengths.cost(chars+runeCount(text[at:end]))
		if len(symbols) > 0 && symbols[0].Start < end {
			cost += inSymbolCost
		}
		if cost < leastCost && lengths.ideal == 0 {
			cost += tieBreak(text[:end])
		}
		if cost < leastCost {
			best = step{end: end, next: next}
			leastCost = cost
			found = true
		}
		chars += runeCount(text[at:next])
		at = next
	}
	return best, found
}

// lineEndCost is the harm of a cut in the white space between a line and the rest of the text.
func lineEndCost(line, gap, rest string) float64 {
	const tabWidth = 4
	indent := gap[strings.LastIndexByte(gap, '\n')+1:]
	cost := indentCost * float64(len(indent)+(tabWidth-1)*strings.Count(indent, "\t"))
	if strings.Count(gap, "\n") < 2 {
		cost += adjacentCost
		if strings.ContainsAny(line[:1], "/#*@") {
			cost += afterCommentCost
		}
	}
	if strings.ContainsAny(rest[:1], "})]{.") || strings.HasPrefix(rest, "end\n") {
		cost += beforeCloserCost
	}
	return cost
}
