package snippet

import (
	"iter"
	"strings"

	"github.com/anole/anole/sdk"
)

// Pieces cuts a part of text at the edges of matches, and says of each piece
// whether it is a match.
func Pieces(text string, part sdk.Range, matches []sdk.Range) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		at := part.Start
		for _, m := range matches {
			start := max(m.Start, at)
			end := min(m.End, part.End)
			if start >= end {
				continue
			}
			if start > at && !yield(text[at:start], false) {
				return
			}
			if !yield(text[start:end], true) {
				return
			}
			at = end
		}
		if at < part.End {
			yield(text[at:part.End], false)
		}
	}
}

// Marked returns the excerpt on one line, with each match between ** and an
// ellipsis where text is left out.
func (s Snippet) Marked(text string) string {
	var b strings.Builder
	for piece, matched := range Pieces(text, s.Excerpt, s.Matches) {
		if strings.Contains(piece, "**") {
			piece = ownStars.Replace(piece)
		}
		if matched {
			piece = "**" + piece + "**"
		}
		b.WriteString(piece)
	}
	line := strings.Join(strings.Fields(b.String()), " ")
	if strings.TrimSpace(text[:s.Excerpt.Start]) != "" {
		line = "…" + line
	}
	if strings.TrimSpace(text[s.Excerpt.End:]) != "" {
		line += "…"
	}
	return line
}

// ownStars keeps the text's own ** from passing for a mark. Most are Markdown's
// bold, which is dropped; those of a glob or a power are escaped.
var ownStars = strings.NewReplacer("/**", `/\*\*`, "**/", `\*\*/`, " ** ", ` \*\* `, "**", "")
