package browse

import (
	"cmp"
	"slices"

	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// Section is a heading of a document, or a symbol of source code. Its citation reads it with all its subsections or,
// in a paged format, its first page.
type Section struct {
	Heading string `json:"heading"`
	// Level is its depth, from 1.
	Level int `json:"level"`
	// Kind is that of a symbol, such as "method".
	Kind     string `json:"kind,omitempty"`
	Citation string `json:"citation"`
}

// opening is a heading, and the number of the chunk in which it begins.
type opening struct {
	corpus.Heading
	chunk int
}

func outline(db backend.Reader, entry *backend.Entry) ([]Section, error) {
	chunks, err := citation.AllChunks(db, entry)
	if err != nil {
		return nil, err
	}
	openings := openingsOf(chunks)
	sections := make([]Section, len(openings))
	// A section ends at the next heading of its level or a higher one. Going backwards, later is a stack of the
	// headings that may yet end one.
	var later []opening
	for i, o := range slices.Backward(openings) {
		for len(later) > 0 && later[len(later)-1].Level > o.Level {
			later = later[:len(later)-1]
		}
		var next *opening
		if len(later) > 0 {
			next = &later[len(later)-1]
		}
		span := sectionSpan(chunks, o, next)
		sections[i] = Section{Heading: o.Title, Level: o.Level, Citation: citation.Plain(entry, span)}
		later = append(later, o)
	}
	return withSymbols(sections, openings, entry, chunks), nil
}

// sectionSpan returns the span from a heading up to the next one, which is nil at the end of the document.
func sectionSpan(chunks []corpus.Chunk, o opening, next *opening) citation.Span {
	last := len(chunks) - 1
	if next != nil {
		last = next.chunk
		// A chunk that stands under the next heading from its start has nothing of this section.
		if last > o.chunk && slices.Contains(chunks[last].Headings, next.Title) {
			last--
		}
	}
	span := citation.SpanOf(o.chunk, chunks[o.chunk]).To(citation.SpanOf(last, chunks[last]))
	span.Pages[0] = cmp.Or(o.Page, span.Pages[0])
	if o.Line > 0 {
		span.Lines[0] = o.Line
		if next != nil && next.Line > o.Line {
			span.Lines[1] = min(span.Lines[1], next.Line-1)
		}
		span.Lines[1] = max(span.Lines[0], span.Lines[1])
	}
	return span
}

// openingsOf returns a document's headings in order. If it was stored without an outline, they are worked out from
// the headings above each chunk.
func openingsOf(chunks []corpus.Chunk) (openings []opening) {
	for n, c := range chunks {
		for _, heading := range c.Opens {
			openings = append(openings, opening{heading, n})
		}
	}
	definesSymbols := slices.ContainsFunc(chunks, func(c corpus.Chunk) bool { return len(c.Defines) > 0 })
	if openings != nil || definesSymbols {
		return openings
	}

	var above []string
	for n, c := range chunks {
		for depth, title := range c.Headings {
			if depth >= len(above) || !slices.Equal(above[:depth+1], c.Headings[:depth+1]) {
				openings = append(openings, opening{corpus.Heading{Title: title, Level: depth + 1}, n})
			}
		}
		above = c.Headings
	}
	return openings
}
