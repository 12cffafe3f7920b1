package cfamily

import (
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/sdk"
)

// A token is a word, a literal, a whole directive, "::" or any other single character. Comments are left out.
type token struct {
	text string
	at   int
}

func (t token) end() int { return t.at + len(t.text) }

func (t token) isWord() bool {
	return t.text != "" && IsWordByte(t.text[0]) && !chars.IsDigit(t.text[0])
}

func (t token) isDirective() bool { return len(t.text) > 1 && t.text[0] == '#' }

// isOneOf reports whether the token is one of some punctuation marks.
func (t token) isOneOf(marks string) bool { return len(t.text) == 1 && strings.Contains(marks, t.text) }

func (t token) span() sdk.Range { return sdk.Range{Start: t.at, End: t.end()} }

// IsWordByte reports whether a byte of UTF-8 may be part of an identifier.
func IsWordByte(c byte) bool {
	return chars.IsAlphanumeric(c) || c == '_' || c == '$' || c >= 0x80
}

func tokenize(text string) []token {
	tokens := make([]token, 0, len(text)/8)
	startsLine := true
	for at := 0; at < len(text); {
		rest := text[at:]
		c := rest[0]
		if c <= ' ' {
			startsLine = startsLine || c == '\n'
			at++
			continue
		}
		comment := commentLength(rest)
		if comment > 0 {
			at += comment
			continue
		}
		n := 1
		switch {
		case c == '#' && startsLine:
			n = directiveLength(rest)
		case c == '"' || c == '\'':
			n = literalLength(text, at)
		case IsWordByte(c):
			// An apostrophe in a number separates its digits.
			for n < len(rest) && (IsWordByte(rest[n]) || rest[n] == '\'' && chars.IsDigit(c)) {
				n++
			}
		case strings.HasPrefix(rest, "::"):
			n = 2
		}
		tokens = append(tokens, token{rest[:n], at})
		startsLine = false
		at += n
	}
	return tokens
}

// commentLength returns the length of the comment at the start of a text, or zero.
func commentLength(text string) int {
	switch {
	case strings.HasPrefix(text, "//"):
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	case strings.HasPrefix(text, "/*"):
		return lengthThrough(text, len("/*"), "*/")
	}
	return 0
}

// lengthThrough returns the length of a text up to the end of the first closer from an offset on, or all of it.
func lengthThrough(text string, from int, closer string) int {
	at := strings.Index(text[from:], closer)
	if at < 0 {
		return len(text)
	}
	return from + at + len(closer)
}

// directiveLength reads up to the first line end that is neither escaped nor in a comment.
func directiveLength(text string) int {
	n := 0
	for n < len(text) && text[n] != '\n' {
		switch text[n] {
		case '\\':
			n += 2
		case '"', '\'':
			n += literalLength(text, n)
		default:
			n += max(commentLength(text[n:]), 1)
		}
	}
	return min(n, len(text))
}

// literalLength measures the string or character literal at an offset. One that is not closed ends with its line.
func literalLength(text string, at int) int {
	const longestDelimiter = 16
	rest := text[at:]
	before := text[max(at-2, 0):at]
	switch {
	case rest[0] != '"':
	case before == "LR" || before == "8R" || strings.HasSuffix(before, "R") && !IsWordByte(before[0]):
		// A raw string of C++.
		open := strings.IndexByte(rest[:min(len(rest), longestDelimiter+2)], '(')
		if open > 0 {
			return lengthThrough(rest, open, ")"+rest[1:open]+`"`)
		}
	case strings.HasSuffix(before, "@") || before == "@$": // A verbatim string of C#, where a quote is doubled.
		n := lengthThrough(rest, 1, `"`)
		for n < len(rest) && rest[n] == '"' {
			n = lengthThrough(rest, n+1, `"`)
		}
		return n
	case strings.HasPrefix(rest, `"""`+"\n"): // A raw string of C#.
		return lengthThrough(rest, len(`"""`), `"""`)
	}
	for n := 1; n < len(rest); n++ {
		switch rest[n] {
		case '\\':
			n++
		case '\n':
			return n
		case rest[0]:
			return n + 1
		}
	}
	return len(rest)
}
