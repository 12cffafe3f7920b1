package chunkers

import (
	"cmp"
	"slices"

	"github.com/anole/anole/sdk"
)

// A section is a stretch of a document that no chunk leaves.
type section struct {
	sdk.Range
	chars   int
	level   int  // of the heading that opens it; zero if none does
	newPage bool // it starts a page, a slide or a sheet
	bare    bool // it holds nothing but its heading
}

// sections divides a document at headings and pages, then joins the parts that
// are too slight to be hits of their own.
//
// A hit is cited under the headings in force at its start, so every join cites
// some text under a heading that is not quite its own. That is why an
// introduction joins only its subsection, and why a tiny section joins the one
// before it and not the one after: the text that is misplaced is the tiny one.
func sections(doc sdk.Document, size int) []section {
	parts := divide(doc)
	slight, tiny := size/8, size/20

	// joinsNext reports whether s, whose last part is at i, leads into the next part.
	joinsNext := func(s section, i int) bool {
		if i+1 == len(parts) {
			return false
		}
		last, next := parts[i], parts[i+1]
		descends := next.level > last.level && (last.level > 0 || next.level == 1)
		return last.bare || descends && !next.newPage && s.chars < slight
	}

	var out []section
	previous := 0 // the level of the last part in out
	for i := 0; i < len(parts); i++ {
		s := parts[i]
		for ; joinsNext(s, i); i++ {
			s.absorb(parts[i+1])
		}
		isTiny := s.chars < tiny && s.level >= previous && previous > 0
		if len(out) > 0 && !s.newPage && (s.bare || isTiny) {
			out[len(out)-1].absorb(s)
		} else {
			out = append(out, s)
		}
		previous = parts[i].level
	}
	return out
}

func (s *section) absorb(next section) {
	s.End = next.End
	s.chars += next.chars
	s.bare = s.bare && next.bare
}

// divide returns the stretches between headings and page breaks that have text.
func divide(doc sdk.Document) []section {
	// At first, a section's range is that of its heading.
	starts := []section{{}}
	for i, m := range doc.Marks {
		if i > 0 && (m.Page != doc.Marks[i-1].Page || m.Part != doc.Marks[i-1].Part) {
			starts = append(starts, section{Range: sdk.Range{Start: m.At, End: m.At}, newPage: true})
		}
	}
	for _, b := range doc.Blocks {
		if b.Kind == sdk.BlockHeading {
			starts = append(starts, section{Range: b.Range, level: max(b.Level, 1)})
		}
	}
	slices.SortStableFunc(starts, func(a, b section) int { return cmp.Compare(a.Start, b.Start) })

	parts, newPage := starts[:0], false
	for i, s := range starts {
		end := len(doc.Text)
		if i+1 < len(starts) {
			end = starts[i+1].Start
		}
		newPage = newPage || s.newPage
		if text := trim(doc.Text, s.Start, end); text.Start < text.End {
			chars := length(doc.Text[text.Start:text.End])
			parts = append(parts, section{Range: text, chars: chars, level: s.level, newPage: newPage, bare: text.End <= s.End})
			newPage = false
		}
	}
	return parts
}
