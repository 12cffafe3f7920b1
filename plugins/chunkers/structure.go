package chunkers

import (
	"math"

	"github.com/anole/anole/plugins/internal/setting"
	"github.com/anole/anole/sdk"
)

// Structure returns the "structure" chunker, which cuts where a reader would
// pause and keeps code, tables and records whole. Its chunks do not overlap:
// they end where a thought does, and the embedder is given their headings.
func Structure() sdk.Chunker {
	size := sizeSetting("characters", 20, 1000)
	size.Description += " A code block or table of up to twice this length is kept whole."
	return sdk.Chunker{
		Info: sdk.Info{
			Name:        "structure",
			Version:     "1",
			Description: "Follows headings, paragraphs and sentences, and keeps code blocks and tables whole.",
			Settings:    []sdk.Setting{size},
		},
		Chunk: func(settings sdk.Settings, doc sdk.Document) ([]sdk.Range, error) {
			n, err := setting.Int(settings, size)
			if err != nil {
				return nil, err
			}
			return cutStructure(doc, n), nil
		},
	}
}

func cutStructure(doc sdk.Document, size int) []sdk.Range {
	if len(doc.Definitions) > 0 {
		return cutCode(doc, size)
	}
	var chunks []sdk.Range
	blocks := blocksOf(doc, size)
	for _, s := range sections(doc, size) {
		text := doc.Text[:s.End]
		remaining := runeCount(text[s.Start:])
		isLong := remaining > longSection*size
		for start := s.Start; start < s.End; {
			blocks = blocks.from(start)
			cut := cheapestCut(text, blocks, start, newLengthTarget(remaining, size, isLong))
			chunks = append(chunks, sdk.Range{Start: start, End: cut.end})
			remaining -= runeCount(text[start:cut.next])
			start = cut.next
		}
	}
	return chunks
}

// cheapestCut chooses the end of the chunk that begins at start. It weighs every boundary within the size by what a cut
// there would break, and by the lengths that it would leave.
func cheapestCut(text string, ahead blocks, start int, lengths lengthTarget) step {
	atEnd := step{end: len(text), next: len(text)}
	if lengths.remaining <= lengths.size {
		return atEnd
	}

	best := atEnd
	leastCost := math.Inf(1)
	chars := 0
	for i := start; i < len(text) && chars < lengths.size; {
		before := ahead.at(i)
		s := ahead.step(text, i, lengths.size-chars)
		chars += s.chars
		ahead = ahead.from(s.next)

		cost := breakCost(text, s, before, ahead.at(s.next)) + lengths.cost(chars)
		if cost < leastCost && lengths.ideal == 0 {
			cost += tieBreak(text[:s.end])
		}
		if cost < leastCost {
			best = s
			leastCost = cost
		}

		// The few words that close a section may stay with the block before them.
		mayTakeRest := before.whole && lengths.remaining-chars < lengths.minQuotable &&
			lengths.remaining <= 3*lengths.size
		if mayTakeRest && lengths.cost(lengths.remaining) < leastCost {
			best = atEnd
			leastCost = lengths.cost(lengths.remaining)
		}

		chars += runeCount(text[s.end:s.next])
		i = s.next
	}
	return best
}
