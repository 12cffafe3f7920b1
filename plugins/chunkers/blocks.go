package chunkers

import "github.com/anole/anole/sdk"

// A block is an [sdk.Block] without white space at its ends. The zero block
// stands for prose.
type block struct {
	sdk.Range
	heading bool
	whole   bool // short enough never to be cut
}

func (b block) isProse() bool { return b.End == 0 }

// blocks are those that have not been passed yet, in order.
type blocks []block

func blocksOf(doc sdk.Document, size int) blocks {
	out := make(blocks, 0, len(doc.Blocks))
	for _, b := range doc.Blocks {
		if r := trim(doc.Text, b.Start, b.End); r.Start < r.End {
			heading := b.Kind == sdk.BlockHeading
			out = append(out, block{r, heading, !heading && length(doc.Text[r.Start:r.End]) <= 2*size})
		}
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

// step reads the next thing that is not to be cut: a whole block, which may be
// longer than limit, or else a word.
func (bs blocks) step(text string, i, limit int) step {
	edge := len(text)
	if len(bs) > 0 {
		if edge = bs[0].Start; edge <= i {
			edge = bs[0].End
		}
		edge = min(edge, len(text))
	}
	s := step{end: edge, seam: afterParagraph}
	if bs.at(i).whole {
		s.chars = length(text[i:edge])
	} else {
		s = nextWord(text[:edge], i, limit)
	}
	s.next = skipSpace(text, max(s.end, s.next))
	return s
}
