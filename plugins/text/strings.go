package text

import (
	"fmt"
	"strings"

	"github.com/anole/anole/sdk"
)

// maxTitle bounds, in characters, a title that is repeated with every hit.
const maxTitle = 200

// oneLine makes each stretch of white space a single space, and cuts the result at maxTitle.
func oneLine(s string) string {
	return strings.TrimSpace(truncate(strings.Join(strings.Fields(s), " "), maxTitle))
}

// truncate returns the first n characters of s.
func truncate(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return fmt.Sprintf("%.*s", n, s)
}

// wholeLines returns the range from the start of the line that holds one offset to the end of the line that holds
// another, without the last line end.
func wholeLines(text string, first, last int) sdk.Range {
	return sdk.Range{Start: lineStart(text, first), End: lineEnd(text, last)}
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	line, _, _ := strings.Cut(text[at:], "\n")
	return at + len(line)
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// runOf counts the bytes at the start of s that equal c.
func runOf(s string, c byte) int {
	n := 0
	for n < len(s) && s[n] == c {
		n++
	}
	return n
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
func isSpace(c byte) bool   { return c == ' ' || c == '\t' || c == '\n' }
