package citation

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
)

// Location is where a passage lies in its file, as far as the format tells.
// Numbers count from 1, and a pair is a first and a last.
type Location struct {
	Lines [2]int `json:"lines,omitzero"`
	Page  int    `json:"page,omitempty"`
	Rows  [2]int `json:"rows,omitzero"`
	// Part names a sheet or a chapter.
	Part string `json:"part,omitempty"`
}

// A Span is a run of a document's chunks, from First to Last.
type Span struct {
	First, Last int
	// Range covers their text, with each overlap once.
	sdk.Range
	corpus.Place
	// TableHeader is that of the first chunk.
	TableHeader sdk.Range
}

// SpanOf returns the span of chunk n.
func SpanOf(n int, c corpus.Chunk) Span {
	return Span{First: n, Last: n, Range: c.Range, Place: c.Place, TableHeader: c.TableHeader}
}

// To extends a span to the end of a later one.
func (s Span) To(later Span) Span {
	s.Last = later.Last
	s.End = max(s.End, later.End)
	s.Revisits = s.Revisits || later.Revisits
	s.Lines = widen(s.Lines, later.Lines)
	if s.Part == later.Part {
		s.Rows = widen(s.Rows, later.Rows)
	}
	return s
}

// widen returns the range of lines or rows that covers two others, either of which may be zero.
func widen(a, b [2]int) [2]int {
	if a[0] == 0 {
		return b
	}
	return [2]int{min(a[0], cmp.Or(b[0], a[0])), max(a[1], b[1])}
}

// Header returns the header of the table in whose rows the span starts, or "".
func (s Span) Header(db backend.Reader, key uint64) (string, error) {
	if s.TableHeader.End == 0 {
		return "", nil
	}
	return db.Text(key, s.TableHeader)
}

// Quote returns the span's text. Rows of a table come below its header, without which they would be bare figures.
func (s Span) Quote(db backend.Reader, key uint64) (string, error) {
	header, headerErr := s.Header(db, key)
	text, err := db.Text(key, s.Range)
	if header != "" {
		text = header + "\n" + text
	}
	return text, cmp.Or(headerErr, err)
}

// Location returns where the span lies.
func (s Span) Location() Location {
	l := Location{Page: s.Pages[0], Rows: s.Rows, Part: s.Part}
	if l.Page == 0 {
		l.Lines = s.Lines
	}
	return l
}

// crowded is how many chunks may share their lines before a citation has to say which is meant.
const crowded = 8

// Of names a span as editors and viewers do: notes.md:4-9, paper.pdf#page=3, costs.xlsx#Q1:4-9, letter.docx#chunk=2.
func Of(db backend.Reader, e *backend.Entry, s Span) (string, error) {
	name := Plain(e, s)
	if hasAnchor(e, s) {
		return shortLink(db, e, s, name)
	}
	if s.Lines[0] == 0 || s.Lines[0] != s.Lines[1] || s.Pages[0] > 0 || s.Revisits {
		return name, nil
	}
	// A line may hold very many chunks, as in a minified file. The citation then names the chunks too.
	for _, n := range []int{s.First - crowded, s.First + crowded} {
		if n < 0 || n >= e.Chunks {
			continue
		}
		other, err := db.Chunk(e.Key, n)
		if err != nil || other.Lines == s.Lines {
			return name + chunkSuffix(s), err
		}
	}
	return name, nil
}

// Plain returns the citation that a span itself implies, and reads nothing from the database. Unlike [Of], it does not
// add the chunks to the citation of a very long line, nor take them out of a link to a short section.
func Plain(e *backend.Entry, s Span) string {
	name := string(e.Source)
	// If a file has several documents, the doc id says which is meant, as in mail.eml#report.pdf.
	if strings.HasPrefix(string(e.DocID), name+"#") {
		name = string(e.DocID)
	}
	name = userpath.Printable(name)
	switch {
	case e.Picture != "":
		return name
	case s.Pages[0] > 0:
		return fmt.Sprintf("%s#page=%d", name, s.Pages[0])
	}
	if s.Lines[0] == 0 && s.Part != "" {
		name += "#" + s.Part
	}
	if hasAnchor(e, s) {
		return name + chunkDirective(s)
	}
	numbers := numbersOf(s.Place)
	if numbers[0] > 0 {
		name += fmt.Sprintf(":%d-%d", numbers[0], numbers[1])
	}
	if numbers[0] == 0 || s.Revisits {
		name += chunkSuffix(s)
	}
	return name
}

func chunkSuffix(s Span) string {
	if s.First == s.Last {
		return fmt.Sprintf("#chunk=%d", s.First)
	}
	return fmt.Sprintf("#chunk=%d-%d", s.First, s.Last)
}
