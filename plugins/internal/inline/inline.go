// Package inline writes text whose formatting changes its meaning. Without it, 10⁶ would read as 106,
// and a sentence that was struck out as one that still holds.
package inline

import (
	"strings"
	"unicode"
)

// Position says where text stands against its line.
type Position int

// The positions of text.
const (
	Baseline Position = iota
	Raised
	Lowered
)

// Style is the formatting that matters to the meaning of text. Its zero value is plain.
type Style struct {
	Position Position
	Struck   bool
}

// Builder joins runs of text. Programs cut a word into runs wherever it was edited, so neighbours of one
// style are marked as one. Its zero value is empty.
type Builder struct {
	done strings.Builder
	// run is the latest text, which has one style and may yet grow.
	run   strings.Builder
	style Style
	// struck is the text before run that is struck out as run is.
	struck strings.Builder
}

// Write adds text in a style.
func (b *Builder) Write(text string, style Style) {
	if text == "" {
		return
	}
	if style != b.style {
		b.endRun(style)
	}
	b.run.WriteString(text)
}

// String returns the text so far. Text that is added later starts a new run.
func (b *Builder) String() string {
	b.endRun(Style{})
	return b.done.String()
}

func (b *Builder) endRun(next Style) {
	text := b.run.String()
	switch b.style.Position {
	case Raised:
		text = Superscript(text)
	case Lowered:
		text = Subscript(text)
	}
	if b.style.Struck {
		b.struck.WriteString(text)
	} else {
		b.done.WriteString(text)
	}
	if !next.Struck {
		b.done.WriteString(Strike(b.struck.String()))
		b.struck.Reset()
	}
	b.run.Reset()
	b.style = next
}

// Strike marks text as struck out, as Markdown does: ~~four~~. Each line is marked by itself, since a
// chunk may end between two.
func Strike(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = withinSpaces(line, func(words string) string { return "~~" + words + "~~" })
	}
	return strings.Join(lines, "\n")
}

// withinSpaces changes text, and leaves the white space around it as it is.
func withinSpaces(text string, change func(string) string) string {
	words := strings.TrimSpace(text)
	if words == "" {
		return text
	}
	start := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	return text[:start] + change(words) + text[start+len(words):]
}
