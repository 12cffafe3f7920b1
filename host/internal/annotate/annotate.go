// Package annotate turns the bare ranges that a chunker returns into chunks that can be cited. From the marks, blocks
// and definitions that the loader has given, it works out each chunk's lines, pages or rows, the headings above it, the
// header of its table and the symbols that it defines. Begin with [Chunks].
package annotate

import (
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// Chunks gives each range its place in the file and the headings above it. The ranges come in order, so one pass over
// the text serves them all.
func Chunks(doc *sdk.Document, ranges []sdk.Range) []corpus.Chunk {
	chunks := make([]corpus.Chunk, len(ranges))
	at := NewCursor(doc.Text, doc.Marks)
	path := outline{text: doc.Text, blocks: doc.Blocks}
	for i, r := range ranges {
		// Line breaks at either end are left out, or the chunk would cite a line on which it shows nothing.
		text := doc.Text[r.Start:r.End]
		firstByte := r.End - len(strings.TrimLeft(text, "\n"))
		lastByte := r.Start + max(len(strings.TrimRight(text, "\n")), 1) - 1

		at.Advance(r.Start)
		first := at
		first.Advance(min(firstByte, lastByte))
		last := first
		last.Advance(lastByte)

		place := corpus.Place{
			Lines: span(first.Line, last.Line),
			Pages: span(first.Page, last.Page),
			Rows:  numbersUpTo(first, lastByte, rowOf),
			Part:  first.Part,
		}
		if first.Row > 0 && first.Line > 0 {
			// Rows may come out of order, and their lines with them.
			place.Lines = numbersUpTo(first, lastByte, lineOf)
		}
		chunks[i] = corpus.Chunk{Range: r, Headings: path.over(r), Place: place}
		if place.Rows[0] > 0 {
			chunks[i].RowJumps = corpus.RowJumps(rowOfEachLine(at, r.End))
		}
	}

	noteRevisits(chunks)
	noteTableHeaders(doc, chunks)
	noteHeadings(doc, chunks)
	noteDefinitions(doc, chunks)
	return chunks
}

// noteHeadings gives each heading to the first chunk that reaches past its start.
func noteHeadings(doc *sdk.Document, chunks []corpus.Chunk) {
	at := NewCursor(doc.Text, doc.Marks)
	for _, b := range doc.Blocks {
		for len(chunks) > 0 && chunks[0].End <= b.Start {
			chunks = chunks[1:]
		}
		if b.Kind == sdk.BlockHeading && b.Title != "" && len(chunks) > 0 {
			at.Advance(b.Start)
			chunks[0].Opens = append(chunks[0].Opens, corpus.Heading{
				Title: corpus.Shorten(b.Title, corpus.MaxHeading), Level: max(b.Level, 1), Line: at.Line, Page: at.Page,
			})
		}
	}
}

// span returns a range of lines or pages. A number that is zero is unknown, and the other one stands in for it.
func span(first, last int) [2]int {
	if first == 0 {
		first = last
	}
	return [2]int{first, max(first, last)}
}

// outline follows a document's headings forward.
type outline struct {
	text   string
	blocks []sdk.Block
	// open has the heading in force at each level, the outermost first.
	open []sdk.Block
}

// over returns the titles of the headings above a range. Headings that the range itself starts with count as above it.
func (o *outline) over(r sdk.Range) []string {
	for at := r.Start; len(o.blocks) > 0; o.blocks = o.blocks[1:] {
		b := o.blocks[0]
		if b.Start > at && (b.Start >= r.End || strings.TrimSpace(o.text[at:b.Start]) != "") {
			break
		}
		if b.Kind != sdk.BlockHeading {
			if b.End > at {
				break
			}
			continue
		}
		for len(o.open) > 0 && o.open[len(o.open)-1].Level >= b.Level {
			o.open = o.open[:len(o.open)-1]
		}
		o.open = append(o.open, b)
		at = max(at, b.End)
	}

	var titles []string
	for _, b := range o.open {
		if b.Title != "" {
			titles = append(titles, corpus.Shorten(b.Title, corpus.MaxHeading))
		}
	}
	return titles
}
