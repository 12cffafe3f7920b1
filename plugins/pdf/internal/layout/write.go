package layout

import (
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

// longDocument is the number of pages from which a document is taken to have a cover and sections.
const longDocument = 6

// Write adds the pages' text, with the outline as headings. The argument claimed is the title in the file's properties.
func Write(w *compose.Writer, pages []Page, outline []Entry, claimed string) {
	body := bodyStyle(pages)
	w.Title = titleOf(claimed, pages, body.Size)
	dropMargins(pages, body.Size)
	dropEmptyLines(pages)
	words := spellingOf(pages)
	words.dehyphenate(pages)
	dropEmptyLines(pages)
	entries := markOutline(pages, outline)
	dropEmptyLines(pages)
	// Many programs write an outline of only the title, or of only the chapters.
	isSparse := len(pages) >= longDocument && 3*entries < len(pages)
	if entries == 0 || isSparse {
		markHeadings(pages, body)
		// titleOf has already considered the largest of these headings, so none of them should become the title.
		w.HeadingsNameParts = entries == 0
	}
	dropEmptyLines(pages)
	carryHeaders(pages)
	for i, page := range pages {
		w.Break()
		w.Mark(sdk.Mark{Page: i + 1})
		page.write(w, words)
	}
}

func dropEmptyLines(pages []Page) {
	for i := range pages {
		pages[i].lines = slices.DeleteFunc(pages[i].lines, func(line Line) bool {
			return line.table == nil && strings.TrimSpace(line.Text) == ""
		})
	}
}

// write puts each comment after the paragraph that it is about.
func (p Page) write(w *compose.Writer, words *spelling) {
	comments := commentsByLine(p.comments, p.lines)
	var waiting []Comment
	writeComments := func() {
		for _, comment := range waiting {
			w.Paragraph(comment.String())
		}
		waiting = nil
	}
	leading := usualLeading(p.lines)
	for i, line := range p.lines {
		if i > 0 && startsParagraph(p.lines[i-1], line, leading) {
			writeComments()
			w.Break()
		}
		switch {
		case line.table != nil:
			line.table.write(w, words)
		case line.level > 0:
			w.Heading(line.level, line.Text)
		default:
			w.Line(line.Text)
		}
		waiting = append(waiting, comments[i]...)
	}
	if len(p.lines) == 0 {
		waiting = p.comments
	}
	writeComments()
	for _, link := range p.links {
		w.Link(sdk.LinkURL, link.Target, link.text)
	}
}

// usualLeading returns the step from one line of a paragraph to the next, in type sizes.
func usualLeading(lines []Line) float32 {
	const single = 1.2
	var steps []float32
	for i := 1; i < len(lines); i++ {
		step := (lines[i].Bottom - lines[i-1].Bottom) / max(lines[i].Size, 1)
		if step > 0.8 && lines[i].table == nil && lines[i-1].table == nil {
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return single
	}
	slices.Sort(steps)
	return steps[len(steps)/3]
}

// startsParagraph is true after a wider space than is usual between lines, and at an indent or a change of size.
func startsParagraph(before, line Line, leading float32) bool {
	if before.table != nil || line.table != nil || before.level > 0 || line.level > 0 {
		return true
	}
	size := line.Size
	step := line.Bottom - before.Bottom
	isIndented := line.Left-before.Left > 0.9*size && before.Right < line.Right-size
	changesSize := max(size, before.Size) > 1.25*min(size, before.Size)
	return step > 1.3*size*leading || changesSize || endsWithAny(before.Text, ".:!?") && (step < 0 || isIndented)
}

// bodyStyle returns the median size of some pages' text, and the face that most of it has.
func bodyStyle(pages []Page) (body Style) {
	lengths := map[float32]int{}
	var total, bold, italic int
	for _, page := range pages {
		for _, line := range page.lines {
			length := len(line.Text)
			if line.table != nil {
				// Tables are often in smaller type, so they count only where there is little else.
				length = 10 * len(line.table.rows)
			}
			lengths[line.Size] += length
			total += length
			if line.Bold {
				bold += length
			}
			if line.Italic {
				italic += length
			}
		}
	}
	body.Bold = 3*bold > 2*total
	body.Italic = 3*italic > total
	for _, size := range slices.Sorted(maps.Keys(lengths)) {
		body.Size = size
		total -= 2 * lengths[size]
		if total <= 0 {
			break
		}
	}
	return body
}
