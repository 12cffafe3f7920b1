package ingest

import (
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// cite gives each range its place in the file and the headings above it. Ranges
// come in order, so one pass over the text serves them all.
func cite(doc *sdk.Document, ranges []sdk.Range) []corpus.Chunk {
	chunks := make([]corpus.Chunk, len(ranges))
	at := cursor{text: doc.Text, marks: doc.Marks}
	path := outline{text: doc.Text, blocks: doc.Blocks}
	for i, r := range ranges {
		// White space at either end would cite a line that shows nothing.
		text := doc.Text[r.Start:r.End]
		start := r.Start + len(text) - len(strings.TrimLeft(text, "\n"))
		last := max(r.Start+len(strings.TrimRight(text, "\n")), r.Start+1) - 1
		at.advance(r.Start)
		first := at
		first.advance(min(start, last))
		end := first
		end.advance(last)
		chunks[i] = corpus.Chunk{Range: r, Headings: path.over(r), Place: corpus.Place{
			Lines: span(first.Line, end.Line), Pages: span(first.Page, end.Page), Part: first.Part,
		}}
		chunks[i].Rows = numbersUpTo(first, last, rowOf)
		if first.Row > 0 && first.Line > 0 {
			// Rows may come out of order, and their lines with them.
			chunks[i].Lines = numbersUpTo(first, last, lineOf)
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
	at := cursor{text: doc.Text, marks: doc.Marks}
	for _, b := range doc.Blocks {
		for len(chunks) > 0 && chunks[0].End <= b.Start {
			chunks = chunks[1:]
		}
		if b.Kind == sdk.BlockHeading && b.Title != "" && len(chunks) > 0 {
			at.advance(b.Start)
			chunks[0].Opens = append(chunks[0].Opens, corpus.Heading{
				Title: corpus.Shorten(b.Title, corpus.MaxHeading), Level: max(b.Level, 1), Line: at.Line, Page: at.Page,
			})
		}
	}
}

func span(first, last int) [2]int {
	if first == 0 {
		first = last
	}
	return [2]int{first, max(first, last)}
}

// cursor follows a document's marks forward. Its Mark is the place at offset At.
type cursor struct {
	sdk.Mark
	text  string
	marks []sdk.Mark
}

func (c *cursor) advance(to int) {
	for len(c.marks) > 0 && c.marks[0].At <= to {
		c.Mark, c.marks = c.marks[0], c.marks[1:]
	}
	breaks := strings.Count(c.text[c.At:to], "\n")
	c.At = to
	if c.Fixed {
		return
	}
	if c.Line > 0 {
		c.Line += breaks
	}
	if c.Row > 0 {
		c.Row += breaks
	}
}

// outline follows a document's headings forward.
type outline struct {
	text   string
	blocks []sdk.Block
	open   []sdk.Block
}

// over returns the headings in force at the first words of r that are not a heading.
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
		o.open, at = append(o.open, b), max(at, b.End)
	}
	var titles []string
	for _, b := range o.open {
		if b.Title != "" {
			titles = append(titles, corpus.Shorten(b.Title, corpus.MaxHeading))
		}
	}
	return titles
}
