package layout

import (
	"slices"

	"github.com/anole/anole/plugins/internal/title"
)

// titleOf returns the title that the file claims, unless a program made it up, or else the first page's.
func titleOf(claimed string, first Page, bodySize float32) string {
	own := title.FromProperty(claimed)
	// A title without letters is a number in someone's archive.
	isSerialNumber := letters(own) == "" && len(own) > len("2001-2002")
	if own != "" && !title.IsFileName(own) && !isSerialNumber {
		return own
	}
	largest := largestText(first.lines, bodySize)
	if title.IsSection(largest) || title.IsPlaceholder(largest) {
		return ""
	}
	return largest
}

func largestText(lines []Line, bodySize float32) string {
	const longestTitle = 300
	// Turned text is a stamp up the margin.
	lines = slices.DeleteFunc(slices.Clone(lines), func(line Line) bool {
		return len(letters(line.Text)) < 3 || line.turned
	})
	from := 0
	for i, line := range lines {
		if line.Size > 1.05*lines[from].Size {
			from = i
		}
	}
	to := from
	for to < len(lines) && lines[to].Size > max(1.25*bodySize, 0.9*lines[from].Size) {
		to++
	}
	text := textOf(lines[from:to])
	if len(text) > longestTitle {
		return ""
	}
	return text
}
