package layout

import (
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
)

// An Entry is a bookmark of the outline. Its Level counts from 1, and its Page from 0.
type Entry struct {
	Title       string
	Level, Page int
}

// markOutline makes a heading of each entry, and returns how many there are.
func markOutline(pages []Page, outline []Entry) (headings int) {
	// next is the first line of each page that no entry has passed.
	next := make([]int, len(pages))
	for _, entry := range outline {
		entry.Title = compose.Squeeze(entry.Title)
		if entry.Title == "" || entry.Page < 0 || entry.Page >= len(pages) {
			continue
		}
		page := &pages[entry.Page]
		start := next[entry.Page]
		if start == len(page.lines) {
			continue
		}
		from, to := findTitle(page.lines[start:], entry.Title)
		if from < to {
			joinLines(page.lines[start+from : start+to])
		} else {
			// An entry whose words are not on the page opens what is left of it.
			page.lines = slices.Insert(page.lines, start, Line{Text: entry.Title})
			to = 1
		}
		page.lines[start+from].level = entry.Level
		next[entry.Page] = start + to
		headings++
	}
	return headings
}

// findTitle returns the lines that spell a title, apart from its number or a word such as "Chapter".
func findTitle(lines []Line, heading string) (from, to int) {
	const maxLines = 3
	want := letters(heading)
	for _, slack := range []int{0, len("appendixa")} {
		for from := 0; from < len(lines) && want != ""; from++ {
			got := ""
			for to := from + 1; to <= min(from+maxLines, len(lines)) && len(got) < len(want); to++ {
				more := letters(lines[to-1].Text)
				if more == "" {
					break
				}
				got += more
				if len(got) <= len(want)+slack && strings.HasSuffix(got, want) {
					return from, to
				}
			}
		}
	}
	return 0, 0
}
