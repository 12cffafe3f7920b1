package browse

import (
	"strings"

	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// withSymbols adds a document's definitions to the sections of its headings, each below the heading that it follows.
func withSymbols(sections []Section, openings []opening, entry *backend.Entry, chunks []corpus.Chunk) []Section {
	all := make([]Section, 0, len(sections))
	headings := 0
	headingLevel := 0
	// pathLengths has, for each definition around the current one, the number of names in its path.
	var pathLengths []int
	for n, c := range chunks {
		for _, d := range c.Defines {
			for ; headings < len(openings) && openings[headings].precedes(n, d.Line); headings++ {
				all = append(all, sections[headings])
				headingLevel = sections[headings].Level
			}
			// An entry leaves out the names that the entries around it show. A method inside the class Tx is "commit",
			// but one in Go, which stands outside its type, is "Tx > Commit".
			path := d.Path()
			pathLengths = pathLengths[:min(max(d.Depth, 0), len(pathLengths))]
			shown := 0
			if len(pathLengths) > 0 {
				shown = min(pathLengths[len(pathLengths)-1], len(d.Scope))
			}
			pathLengths = append(pathLengths, len(path))

			span := citation.SpanOf(n, c)
			if d.Lines[0] > 0 {
				span.Lines = d.Lines
			}
			all = append(all, Section{
				Heading:  strings.Join(path[shown:], " > "),
				Level:    headingLevel + len(pathLengths),
				Kind:     d.Kind,
				Citation: citation.Plain(entry, span),
			})
		}
	}
	return append(all, sections[headings:]...)
}

// precedes reports whether the heading comes before a line of a chunk.
func (o opening) precedes(chunk, line int) bool {
	return o.chunk < chunk || o.chunk == chunk && o.Line <= line
}
