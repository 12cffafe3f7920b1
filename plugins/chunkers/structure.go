package chunkers

import (
	"math"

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
			n, err := read(settings, size)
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
		left := length(text[s.Start:])
		isLong := left > longSection*size
		for start := s.Start; start < s.End; {
			blocks = blocks.from(start)
			cut := cheapestCut(text, blocks, start, newBalance(left, size, isLong))
			chunks = append(chunks, sdk.Range{Start: start, End: cut.end})
			left -= length(text[start:cut.next])
			start = cut.next
		}
	}
	return chunks
}

// cheapestCut ends the chunk at start. It weighs every seam within the size by what
// a cut there would break and by the lengths that it would leave.
func cheapestCut(text string, ahead blocks, start int, lengths balance) step {
	left, size := lengths.left, lengths.size
	whole := step{end: len(text), next: len(text)}
	if left <= size {
		return whole
	}

	best, least := whole, math.Inf(1)
	for i, n := start, 0; i < len(text) && n < size; {
		before := ahead.at(i)
		s := ahead.step(text, i, size-n)
		n += s.chars
		ahead = ahead.from(s.next)

		cost := breakCost(text, s, before, ahead.at(s.next)) + lengths.cost(n)
		if cost < least && lengths.ideal == 0 {
			cost += chance(text[:s.end])
		}
		if cost < least {
			best, least = s, cost
		}
		// The few words that close a section may stay with a block too.
		if before.whole && left-n < lengths.crumb && left <= 3*size && lengths.cost(left) < least {
			best, least = whole, lengths.cost(left)
		}
		n += length(text[s.end:s.next])
		i = s.next
	}
	return best
}
