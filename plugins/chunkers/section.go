package chunkers

import (
	"cmp"
	"slices"

	"github.com/anole/anole/sdk"
)

// A section is a stretch of a document that no chunk leaves.
type section struct {
	sdk.Range
	chars int
	// level is that of the heading that opens the section, or zero if none does.
	level int
	// newPage is true if the section starts a page, a slide or a sheet.
	newPage       bool
	isOnlyHeading bool
}

// sections divides a document at headings and pages, then joins the parts that
// are too short to be hits of their own.
//
// A hit is cited under the headings in force at its start, so every join cites
// some text under a heading that is not quite its own. That is why an
// introduction joins only its subsection, and why a tiny section joins the one
// before it and not the one after: the text that is misplaced is the tiny one.
func sections(doc sdk.Document, size int) []section {
	parts := divide(doc)
	shortIntroduction := size / 8
	tiny := size / 20

	// joinsNext reports whether s, whose last part is at i, leads into the next part.
	joinsNext := func(s section, i int) bool {
		if i+1 == len(parts) {
			return false
		}
		last := parts[i]
		next := parts[i+1]
		descends := next.level > last.level && (last.level > 0 || next.level == 1)
		return last.isOnlyHeading || descends && !next.newPage && s.chars < shortIntroduction
	}

	var out []section
	previousLevel := 0
	for i := 0; i < len(parts); i++ {
		s := parts[i]
		for ; joinsNext(s, i); i++ {
			s.absorb(parts[i+1])
		}
		isTiny := s.chars < tiny && s.level >= previousLevel && previousLevel > 0
		if len(out) > 0 && !s.newPage && (s.isOnlyHeading || isTiny) {
			out[len(out)-1].absorb(s)
		} else {
			out = append(out, s)
		}
		previousLevel = parts[i].level
	}
	return out
}

func (s *section) absorb(next section) {
	s.End = next.End
	s.chars += next.chars
	s.isOnlyHeading = s.isOnlyHeading && next.isOnlyHeading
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

	parts := starts[:0]
	newPage := false
	for i, s := range starts {
		end := len(doc.Text)
		if i+1 < len(starts) {
			end = starts[i+1].Start
		}
		newPage = newPage || s.newPage
		text := trim(doc.Text, s.Start, end)
		if text.Start == text.End {
			continue
		}
		parts = append(parts, section{
			Range:         text,
			chars:         runeCount(doc.Text[text.Start:text.End]),
			level:         s.level,
			newPage:       newPage,
			isOnlyHeading: text.End <= s.End,
		})
		newPage = false
	}
	return parts
}
