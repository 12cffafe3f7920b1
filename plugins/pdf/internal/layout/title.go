package layout

import (
	"slices"

	"github.com/anole/anole/plugins/internal/title"
)

// titleOf returns the title that the file claims, unless a program made it up, or else the first page's.
func titleOf(claimed string, pages []Page, bodySize float32) string {
	own := title.FromProperty(claimed)
	// A title without letters is a number in someone's archive.
	isSerialNumber := letters(own) == "" && len(own) > len("2001-2002")
	if own != "" && !title.IsFileName(own) && !isSerialNumber {
		return own
	}
	largest, hasRival := largestText(pages[0].lines, bodySize)
	// The cover of a report may have its publisher, its kind and its subject all in one size.
	if hasRival && len(pages) >= longDocument || title.IsSection(largest) || title.IsPlaceholder(largest) {
		return ""
	}
	return largest
}

// largestText also reports whether other text on the page is as large.
func largestText(lines []Line, bodySize float32) (text string, hasRival bool) {
	const longestTitle = 300
	// Rotated text is a stamp that runs up the margin.
	lines = filter(lines, func(line Line) bool { return len(letters(line.Text)) >= 3 && !line.rotated })
	from := 0
	for i, line := range lines {
		if line.Size > 1.05*lines[from].Size {
			from = i
		}
	}
	to := from
	for to < len(lines) && lines[to].Size > max(1.25*bodySize, 0.9*lines[from].Size) &&
		areAligned(lines[from], lines[to]) {
		to++
	}
	text = textOf(lines[from:to])
	if len(text) > longestTitle {
		return "", false
	}
	return text, slices.ContainsFunc(lines[to:], func(line Line) bool { return line.Size > 0.98*lines[from].Size })
}
