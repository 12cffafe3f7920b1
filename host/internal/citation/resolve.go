package citation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/links"
	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
)

// Resolve finds the document that a name, a wikilink or a citation stands for, and the chunks that it names.
// The span is nil for a whole document.
func Resolve(db backend.Reader, policy *access.Policy, name string) (*backend.Entry, *Span, error) {
	entries, ref, err := document(db, policy, name)
	if err != nil {
		return nil, nil, err
	}
	if len(entries) > 1 {
		return nil, nil, lookup.Ambiguous(ref.name, entries)
	}
	entry := entries[0]
	switch {
	case ref == reference{name: ref.name}:
		return entry, nil, nil
	case ref.chunks != nil:
		span, err := Chunks(db, entry, ref.chunks[0], ref.chunks[1])
		return entry, &span, err
	}
	span, err := find(db, entry, ref)
	if span == nil && err == nil {
		place := name[len(ref.name):]
		missing := fault.New(fault.NotFound, "%s has no text at %s", DocumentOf(entry).DocID, place)
		err = fault.Fix(missing, "The document may have changed. Search again, or read its outline.")
	}
	return entry, span, err
}

// document returns the documents of the first reading of a name that fits any.
func document(db backend.Reader, policy *access.Policy, name string) ([]*backend.Entry, reference, error) {
	refs := references(name)
	// Going through all names for an ending is slow, so that comes only after every exact reading has failed.
	type finder func(backend.Reader, *access.Policy, string) ([]*backend.Entry, error)
	for _, search := range []finder{lookup.Exactly, byWikilink, lookup.ByEnding} {
		for _, ref := range refs {
			entries, err := search(db, policy, ref.name)
			if entries != nil || err != nil {
				return entries, ref, err
			}
		}
	}
	return nil, reference{}, lookup.NoDocument(name)
}

func byWikilink(db backend.Reader, _ *access.Policy, name string) ([]*backend.Entry, error) {
	entry, err := links.In(db).Named(name)
	if entry == nil {
		return nil, err
	}
	return []*backend.Entry{entry}, err
}

// Chunks returns the span of a document's chunks from first to last.
func Chunks(db backend.Reader, e *backend.Entry, first, last int) (Span, error) {
	if first < 0 || last >= e.Chunks {
		missing := last
		if first < 0 {
			missing = first
		}
		return Span{}, fault.Fix(fault.New(fault.NotFound, "%s has no chunk %d", DocumentOf(e).DocID, missing),
			fmt.Sprintf("Ask for a chunk from 0 to %d.", e.Chunks-1))
	}
	from, fromErr := db.Chunk(e.Key, first)
	to, toErr := db.Chunk(e.Key, last)
	return SpanOf(first, from).To(SpanOf(last, to)), cmp.Or(fromErr, toErr)
}

// AllChunks returns a document's chunks without their vectors.
func AllChunks(db backend.Reader, e *backend.Entry) ([]corpus.Chunk, error) {
	if err := db.Prefetch(backend.Wanted{Documents: []uint64{e.Key}}); err != nil {
		return nil, err
	}
	chunks := make([]corpus.Chunk, e.Chunks)
	for n := range chunks {
		chunk, err := db.Chunk(e.Key, n)
		if err != nil {
			return nil, err
		}
		chunks[n] = chunk
	}
	return chunks, nil
}

// find returns the span at a page, a part, or some lines or rows. It is nil if there is no text there.
func find(db backend.Reader, e *backend.Entry, ref reference) (*Span, error) {
	chunks, err := AllChunks(db, e)
	if err != nil {
		return nil, err
	}
	var touching []Span
	for n, c := range chunks {
		if ref.touches(c.Place) {
			touching = append(touching, SpanOf(n, c))
		}
	}
	if len(touching) == 0 {
		return nil, nil
	}
	if ref.numbers == nil {
		return new(touching[0].To(touching[len(touching)-1])), nil
	}

	// Neighbouring chunks may share a line, as lines 1-4 and 4-9 do. The citation 4-9 then means only the second, so
	// the chunks that start and end exactly at its lines are preferred.
	from, to := ref.numbers[0], ref.numbers[1]
	first := max(0, slices.IndexFunc(touching, func(s Span) bool { return numbersOf(s.Place)[0] == from }))
	last := len(touching) - 1
	for n := last; n >= first; n-- {
		if numbersOf(touching[n].Place)[1] == to && !touching[n].Revisits {
			last = n
			break
		}
	}
	span := touching[first].To(touching[last])
	return &span, span.cutToLines(db, e, from, to)
}

// numbersOf returns the lines of a place, or its rows if it has no lines.
func numbersOf(p corpus.Place) [2]int {
	if p.Lines[0] > 0 {
		return p.Lines
	}
	return p.Rows
}

// touches reports whether a chunk at a place has any of what the reference names.
func (ref reference) touches(p corpus.Place) bool {
	overlaps := func(span [2]int, from, to int) bool { return span[0] > 0 && span[0] <= to && from <= span[1] }
	switch {
	case ref.part != "" && !strings.EqualFold(ref.part, p.Part):
		return false
	case ref.numbers != nil:
		return overlaps(numbersOf(p), ref.numbers[0], ref.numbers[1])
	}
	return ref.part != "" || overlaps(p.Pages, ref.page, ref.page)
}

// cutToLines narrows a span to the lines that were asked for. It does nothing if the stored text does not have the
// same lines as the file.
func (s *Span) cutToLines(db backend.Reader, e *backend.Entry, from, to int) error {
	if s.Lines[0] == 0 || s.Revisits || from <= s.Lines[0] && s.Lines[1] <= to {
		return nil
	}
	text, err := db.Text(e.Key, s.Range)
	if err != nil {
		return err
	}
	body := strings.TrimLeft(text, "\n")
	lines := slices.Collect(strings.Lines(strings.TrimRight(body, "\n")))
	if len(lines) != s.Lines[1]-s.Lines[0]+1 {
		return nil
	}

	from = max(from, s.Lines[0])
	to = min(to, s.Lines[1])
	before := strings.Join(lines[:from-s.Lines[0]], "")
	wanted := strings.Join(lines[from-s.Lines[0]:to-s.Lines[0]+1], "")
	s.Start += len(text) - len(body) + len(before)
	s.End = s.Start + len(wanted)
	s.Lines = [2]int{from, to}
	s.Rows = [2]int{}
	return nil
}
