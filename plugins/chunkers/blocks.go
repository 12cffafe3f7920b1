package chunkers

import (
	"strings"
	"unicode"

	"github.com/anole/anole/sdk"
)

// A block is an [sdk.Block] without white space at its ends. The zero block
// stands for prose.
type block struct {
	sdk.Range
	heading bool
	// whole is true of a block that is short enough never to be cut.
	whole bool
	// longestRow is, for a table, the length up to which a row is not cut.
	longestRow int
	// headerEnd is where a table's header ends.
	headerEnd int
}

func (b block) isProse() bool { return b.End == 0 }

// blocks lists, in order, the blocks that end after the current position in the text.
type blocks []block

func blocksOf(doc sdk.Document, size int) blocks {
	out := make(blocks, 0, len(doc.Blocks))
	for _, b := range doc.Blocks {
		r := trim(doc.Text, b.Start, b.End)
		if r.Start == r.End {
			continue
		}
		added := block{Range: r, heading: b.Kind == sdk.BlockHeading, headerEnd: b.HeaderEnd}
		added.whole = !added.heading && fits(doc.Text[r.Start:r.End], 2*size)
		if b.Kind == sdk.BlockTable {
			added.longestRow = 2 * size
		}
		out = append(out, added)
	}
	return out
}

// from drops the blocks that end by offset i.
func (bs blocks) from(i int) blocks {
	for len(bs) > 0 && bs[0].End <= i {
		bs = bs[1:]
	}
	return bs
}

// at returns the block that holds offset i. Earlier ones must have been dropped.
func (bs blocks) at(i int) block {
	if len(bs) > 0 && bs[0].Start <= i {
		return bs[0]
	}
	return block{}
}

// step reads the next stretch of text within which no cut is allowed. That is a whole block or a row of a table, either
// of which may be longer than limit, or else a single word.
func (bs blocks) step(text string, i, limit int) step {
	// A step must not cross the start or the end of a block.
	edge := len(text)
	if len(bs) > 0 {
		edge = bs[0].Start
		if edge <= i {
			edge = bs[0].End
		}
		edge = min(edge, len(text))
	}
	b := bs.at(i)
	s, isRow := b.row(text[:edge], i)
	switch {
	case b.whole:
		s = step{end: edge, chars: runeCount(text[i:edge]), boundary: afterParagraph}
	case !isRow:
		s = nextWord(text[:edge], i, limit)
	}
	s.next = skipSpace(text, max(s.end, s.next))
	return s
}

// row reads the row of a long table that starts at offset i, if it is short enough to stay whole.
func (b block) row(text string, i int) (s step, ok bool) {
	if b.longestRow == 0 || b.whole || i > b.Start && text[i-1] != '\n' {
		return step{}, false
	}
	line, _, _ := strings.Cut(text[i:], "\n")
	line = strings.TrimRightFunc(line, unicode.IsSpace)
	s = step{end: i + len(line), chars: runeCount(line), boundary: afterLine}
	return s, s.chars <= b.longestRow
}
