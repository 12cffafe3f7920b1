package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/title"
	"github.com/anole/anole/sdk"
)

// Entry is a bookmark, of a Level from 1, to a Page from 0.
type Entry struct {
	Title       string
	Level, Page int
}

// Write adds the pages' text, with the outline as headings. Claimed is the title in the file's properties.
func Write(w *compose.Writer, pages []Page, outline []Entry, claimed string) {
	body := bodyHeight(pages)
	w.Title = titleOf(claimed, pages[0], body)
	dropMargins(pages, body)
	mendHyphens(pages)
	entries := map[int][]Entry{}
	for _, e := range outline {
		if e.Title = compose.Squeeze(e.Title); e.Title != "" {
			entries[e.Page] = append(entries[e.Page], e)
		}
	}
	for i, page := range pages {
		w.Break()
		w.Mark(sdk.Mark{Page: i + 1})
		page = slices.DeleteFunc(page, func(l Line) bool { return strings.TrimSpace(l.Text) == "" })
		for _, e := range entries[i] {
			// An entry whose words are not on the page opens what is left of it.
			from, to := find(page, e.Title)
			paragraphs(w, page[:from])
			if from < to {
				w.Heading(e.Level, textOf(page[from:to]))
			} else if len(page) > 0 {
				w.Heading(e.Level, e.Title)
			}
			page = page[to:]
		}
		paragraphs(w, page)
	}
}

// bodyHeight is the median height of a line, by its length.
func bodyHeight(pages []Page) float32 {
	lines, total := slices.Concat(pages...), 0
	slices.SortFunc(lines, func(a, b Line) int { return cmp.Compare(a.height(), b.height()) })
	for _, l := range lines {
		total += len(l.Text)
	}
	for _, l := range lines {
		if total -= 2 * len(l.Text); total <= 0 {
			return l.height()
		}
	}
	return 0
}

// titleOf returns the title that the file claims, unless a program made it up, or else the first page's.
func titleOf(claimed string, first Page, body float32) string {
	own := title.FromProperty(claimed)
	if own != "" && !title.IsFileName(own) {
		return own
	}
	largest := largestText(first, body)
	if title.IsSection(largest) || title.IsPlaceholder(largest) {
		return ""
	}
	return largest
}

func largestText(page Page, body float32) string {
	// A line that is taller than it is wide is a stamp up the margin.
	page = slices.DeleteFunc(slices.Clone(page), func(l Line) bool { return len(letters(l.Text)) < 3 || l.width() < 1.5*l.height() })
	from := 0
	for i, l := range page {
		if l.height() > 1.05*page[from].height() {
			from = i
		}
	}
	to := from
	for to < len(page) && page[to].height() > max(1.25*body, 0.9*page[from].height()) {
		to++
	}
	if text := textOf(page[from:to]); len(text) <= 300 {
		return text
	}
	return ""
}

func textOf(lines []Line) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.Text
	}
	return strings.Join(texts, "\n")
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// find returns the lines that spell a title, apart from its number or a word such as "Chapter".
func find(page Page, heading string) (from, to int) {
	want := letters(heading)
	for _, slack := range []int{0, len("appendixa")} {
		for from := 0; from < len(page) && want != ""; from++ {
			got := ""
			for to := from + 1; to <= min(from+3, len(page)) && len(got) < len(want); to++ {
				more := letters(page[to-1].Text)
				if got += more; more != "" && got != "" && len(got) <= len(want)+slack && strings.HasSuffix(got, want) {
					return from, to
				} else if more == "" {
					break
				}
			}
		}
	}
	return 0, 0
}

// paragraphs starts one after a wider space than is usual between the lines, and at an indent or a change of size.
func paragraphs(w *compose.Writer, lines []Line) {
	var steps []float32
	for i := 1; i < len(lines); i++ {
		if step := lines[i].Bottom - lines[i-1].Bottom; step > 0 {
			steps = append(steps, step/max(lines[i].height(), 1))
		}
	}
	slices.Sort(steps)
	for i, l := range lines {
		if i > 0 && len(steps) > 0 {
			before, size := lines[i-1], l.height()
			step, ended := l.Bottom-before.Bottom, strings.ContainsAny(before.Text[len(before.Text)-1:], ".:!?")
			indented := l.Left-before.Left > 0.8*size && before.Right < l.Right-size
			if step > 1.3*size*steps[len(steps)/3] || ended && (step < 0 || indented) || max(size, before.height()) > 1.25*min(size, before.height()) {
				w.Break()
			}
		}
		w.Line(l.Text)
	}
}
