package text

import (
	"strings"

	"github.com/anole/anole/sdk"
)

// A line is one line of Markdown, from which leading markers are taken in turn.
type line struct {
	sdk.Range        // without the line end
	rest      string // what is left, without white space around it
	indent    int    // the column of rest, counted from the last quote marker
	quotes    int    // how many quote markers have been taken
}

func lineAt(text string, start int) line {
	content := text[start:]
	if n := strings.IndexByte(content, '\n'); n >= 0 {
		content = content[:n]
	}
	l := line{Range: sdk.Range{Start: start, End: start + len(content)}}
	// Joining files leaves their byte order marks at the starts of lines.
	l.rest = strings.TrimPrefix(content, "\uFEFF")
	for l.rest != "" && isSpace(l.rest[len(l.rest)-1]) {
		l.rest = l.rest[:len(l.rest)-1]
	}
	l.skip(0)
	return l
}

// skip takes n bytes and the white space after them.
func (l *line) skip(n int) {
	for l.indent += n; n < len(l.rest); n++ {
		switch l.rest[n] {
		case ' ':
			l.indent++
		case '\t':
			l.indent += 4 - l.indent%4
		default:
			l.rest = l.rest[n:]
			return
		}
	}
	l.rest = ""
}

// unquote takes up to limit quote markers.
func (l *line) unquote(limit int) {
	for l.quotes < limit && strings.HasPrefix(l.rest, ">") {
		l.indent = -1
		l.skip(1)
		l.indent = max(l.indent-1, 0)
		l.quotes++
	}
}

// runOf counts the bytes at the start of s that equal c.
func runOf(s string, c byte) int {
	n := 0
	for n < len(s) && s[n] == c {
		n++
	}
	return n
}

// listMarker returns the width of the bullet or number that s starts with, or zero.
func listMarker(s string) int {
	n := 0
	for n < len(s) && n < 9 && isDigit(s[n]) {
		n++
	}
	if n == len(s) {
		return 0
	}
	c := s[n]
	marks := n == 0 && (c == '-' || c == '*' || c == '+') || n > 0 && (c == '.' || c == ')')
	if marks && (n+1 == len(s) || isSpace(s[n+1])) {
		return n + 1
	}
	return 0
}

// isRule reports whether s is a horizontal rule.
func isRule(s string) bool {
	c := s[:1]
	return (c == "-" || c == "*" || c == "_") && strings.Trim(s, c+" \t") == "" && strings.Count(s, c) >= 3
}

// atxHeading reads a heading such as "## Keys ##". The level is zero if s is none.
func atxHeading(s string) (level int, title string) {
	if level = runOf(s, '#'); level == 0 || level > 6 {
		return 0, ""
	}
	title = strings.TrimSpace(s[level:])
	// Typing and pasting leave no-break and ideographic spaces after the marks.
	if title != "" && strings.HasPrefix(s[level:], title) {
		return 0, ""
	}
	if open := strings.TrimRight(title, "#"); open == "" || isSpace(open[len(open)-1]) {
		title = open
	}
	return level, title
}

// underline returns the level that a line of = or - gives the line above it, or zero.
func underline(s string) int {
	switch len(s) {
	case runOf(s, '='):
		return 1
	case runOf(s, '-'):
		return 2
	}
	return 0
}

// isTableRule reports whether s is the row of dashes under a table's header.
func isTableRule(s string) bool {
	return !isLetter(s[0]) && strings.TrimLeft(s, "|:- \t") == "" && strings.Contains(s, "|") && strings.Contains(s, "-")
}

// fence returns the backticks or tildes with which s opens a code block, if it does.
func fence(s string) string {
	if s[0] != '`' && s[0] != '~' {
		return ""
	}
	n := runOf(s, s[0])
	if n < 3 || s[0] == '`' && strings.Contains(s[n:], "`") {
		return ""
	}
	return s[:n]
}

func isSpace(c byte) bool  { return c == ' ' || c == '\t' || c == '\n' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
