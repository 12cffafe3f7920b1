package text

import (
	"regexp"
	"strings"
	"sync"
)

// withoutInlineFiles shortens each data URL to its start. Nobody searches for base64, and one pasted picture
// can be a hundred times as long as its note. The text keeps its lines.
func withoutInlineFiles(text string) string {
	const (
		marker   = ";base64,"
		shortest = 100
	)
	if !strings.Contains(text, marker) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, marker)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString(marker)
		text = after
		length := base64Length(text)
		if length >= shortest {
			out.WriteString("…" + lineEndsOf(text[:length]))
			text = text[length:]
		}
	}
}

// base64Length measures the base64 that a text starts with, which may be wrapped into lines.
func base64Length(text string) int {
	length := base64Run(text)
	for length < len(text) && text[length] == '\n' {
		rest := text[length+1:]
		run := base64Run(rest)
		isFullLine := run >= 60
		endsURL := run > 0 && run < len(rest) && strings.ContainsAny(rest[run:run+1], `)"'>`)
		if !isFullLine && !endsURL {
			break
		}
		length += 1 + run
	}
	return length
}

func base64Run(text string) int {
	for i := range len(text) {
		c := text[i]
		isLatin := c|0x20 >= 'a' && c|0x20 <= 'z'
		if !isLatin && !isDigit(c) && c != '+' && c != '/' && c != '=' {
			return i
		}
	}
	return len(text)
}

func lineEndsOf(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

// drawing matches the section in which Obsidian's Excalidraw keeps its shapes, as base64 or as JSON.
var drawing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:%%\n+)?#{1,2} Drawing\n+` + "```" + `(?:compressed-)?json\n`)
})

// withoutDrawing leaves out the shapes of an Excalidraw note. Their words stay, since the note lists them above.
func withoutDrawing(text string) string {
	if !strings.Contains(text, "excalidraw-plugin") && !strings.Contains(text, "```compressed-json") {
		return text
	}
	start := drawing().FindStringIndex(text)
	if start == nil {
		return text
	}
	_, rest, _ := strings.Cut(text[start[1]:], "\n```")
	rest = strings.TrimPrefix(rest, "\n%%")
	if isBlank(rest) {
		return text[:start[0]]
	}
	return text[:start[0]] + lineEndsOf(text[start[0]:len(text)-len(rest)]) + rest
}
