package annotate

import (
	"cmp"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// noteTableHeaders gives a table's header to each chunk that starts among its rows.
func noteTableHeaders(doc *sdk.Document, chunks []corpus.Chunk) {
	blocks := doc.Blocks
	for i := range chunks {
		chunk := &chunks[i]
		for len(blocks) > 0 && blocks[0].End <= chunk.Start {
			blocks = blocks[1:]
		}
		if len(blocks) == 0 {
			return
		}
		header := sdk.Range{Start: blocks[0].Start, End: blocks[0].HeaderEnd}
		if header.Start < header.End && header.End <= chunk.Start && header.End-header.Start <= corpus.MaxTableHeader {
			chunk.TableHeader = header
		}
	}
}

// noteRevisits marks the chunks that go back to rows which earlier chunks have already passed.
func noteRevisits(chunks []corpus.Chunk) {
	furthestRow := map[string]int{}
	// Chunks may overlap, so only those count that end before this one starts.
	ended := 0
	for i := range chunks {
		chunk := &chunks[i]
		for ; chunks[ended].End <= chunk.Start; ended++ {
			earlier := chunks[ended]
			furthestRow[earlier.Part] = max(furthestRow[earlier.Part], earlier.Rows[1])
		}
		chunk.Revisits = chunk.Rows[0] > 0 && chunk.Rows[0] < furthestRow[chunk.Part]
	}
}

func rowOf(m sdk.Mark) int  { return m.Row }
func lineOf(m sdk.Mark) int { return m.Line }

// numbersUpTo returns the lowest and the highest row or line between the cursor and an offset. The numbers at the two
// ends would not do, as a sheet's name and its charts have no row. If the stretch spans two sheets, only the first
// counts.
func numbersUpTo(c Cursor, last int, numberOf func(sdk.Mark) int) (numbers [2]int) {
	part := c.Part
	at := c.At
	for line := range strings.Lines(c.text[at:min(last+1, len(c.text))]) {
		for _, offset := range [...]int{at, at + len(line) - 1} {
			c.Advance(offset)
			number := numberOf(c.Mark)
			if number > 0 && c.Part == part && line != "\n" {
				numbers = [2]int{min(cmp.Or(numbers[0], number), number), max(numbers[1], number)}
			}
		}
		at += len(line)
	}
	return numbers
}

// rowOfEachLine returns the row of each line from the cursor to an offset. It is 0 for an empty line.
func rowOfEachLine(c Cursor, end int) []int {
	var rows []int
	start := c.At
	for line := range strings.Lines(c.text[start:end]) {
		c.Advance(start)
		if line == "\n" {
			rows = append(rows, 0)
		} else {
			rows = append(rows, c.Row)
		}
		start += len(line)
	}
	return rows
}
