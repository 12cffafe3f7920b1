package text

import (
	"strings"

	"github.com/anole/anole/plugins/internal/lazyregexp"
)

// drawingStart matches the start of the section in which Obsidian's Excalidraw keeps its shapes, as base64 or as JSON.
var drawingStart = lazyregexp.New(`(?m)^(?:%%\n+)?#{1,2} Drawing\n+` + "```" + `(?:compressed-)?json\n`)

// withoutDrawing leaves out the shapes of an Excalidraw note. Their words stay, since the note lists them above, and
// any text after them keeps its line numbers.
func withoutDrawing(text string) string {
	if !strings.Contains(text, "excalidraw-plugin") && !strings.Contains(text, "```compressed-json") {
		return text
	}
	opening := drawingStart().FindStringIndex(text)
	if opening == nil {
		return text
	}
	before := text[:opening[0]]
	_, after, _ := strings.Cut(text[opening[1]:], "\n```")
	after = strings.TrimPrefix(after, "\n%%")
	if isBlank(after) {
		return before
	}
	drawing := text[len(before) : len(text)-len(after)]
	return before + strings.Repeat("\n", strings.Count(drawing, "\n")) + after
}
