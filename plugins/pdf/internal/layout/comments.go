package layout

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Comment is a note that is pinned to a page, or text that is typed on it.
type Comment struct {
	Box
	Author, Text string
	// Marked has a box for each line of the text that the comment is about, if it marks any.
	Marked []Box
	quote  string
}

// Link is an area of a page that leads out of the file.
type Link struct {
	Box
	Target string
	text   string
}

func (c Comment) String() string {
	text := "Comment"
	if c.Author != "" {
		text += " by " + c.Author
	}
	if c.quote != "" {
		text += ` on "` + c.quote + `"`
	}
	return text + ": " + c.Text
}

// textIn returns the first words that are in some areas.
func textIn(areas []Box, words []Word) string {
	const longest = 120
	var text strings.Builder
	for i := 0; i < len(words) && len(areas) > 0; i++ {
		word := &words[i]
		if !slices.ContainsFunc(areas, func(area Box) bool { return area.holds(word.Box) }) {
			continue
		}
		if text.Len() > 0 && text.Len()+utf8.RuneCountInString(word.Text) > longest {
			return text.String() + " …"
		}
		if text.Len() > 0 && !word.Attached {
			text.WriteByte(' ')
		}
		text.WriteString(word.Text)
	}
	return text.String()
}

// commentsByLine returns the comments that belong after each line, which is the nearest to them.
func commentsByLine(comments []Comment, lines []Line) map[int][]Comment {
	byLine := map[int][]Comment{}
	for _, comment := range comments {
		// A note in the margin is level with its line, however far it is from it.
		distance := func(line Line) float32 {
			vertical := max(line.Top-comment.middle(), comment.middle()-line.Bottom, 0)
			return 8*vertical + max(gap(line.Box, comment.Box), 0)
		}
		nearest := 0
		for i, line := range lines {
			if distance(line) < distance(lines[nearest]) {
				nearest = i
			}
		}
		byLine[nearest] = append(byLine[nearest], comment)
	}
	return byLine
}
