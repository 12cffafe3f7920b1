package code

import (
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// A role says how a line relates to the declarations around it.
type role byte

const (
	mayStartDeclaration role = iota
	// leadsNext is the role of a comment or an annotation, which belongs to what follows.
	leadsNext
	// continuesPrevious is the role of a closing bracket, of "else", or of the inside of a string.
	continuesPrevious
)

// A line is a line of code that is not blank.
type line struct {
	sdk.Range
	indent     int
	role       role
	afterBlank bool
	// closes is true if the line starts with "}" or "end".
	closes bool
}

var continuations = strings.Fields("end else elif elsif except finally catch where fi done esac")

func scanLines(text, extension string) (lines []line) {
	syntax := syntaxOf(extension)
	at := 0
	afterBlank := false
	closer := "" // This ends the string or comment that an earlier line left open, if one did.
	for raw := range strings.Lines(text) {
		start := at
		at += len(raw)
		unindented := strings.TrimLeft(raw, " \t")
		code := strings.TrimRight(unindented, " \t\n")
		if code == "" {
			afterBlank = true
			continue
		}

		l := line{indent: len(raw) - len(unindented), afterBlank: afterBlank}
		l.Range = sdk.Range{Start: start, End: start + l.indent + len(code)}
		word := code[:strings.IndexAny(code+" ", " :;(")]
		l.closes = closer == "" && (code[0] == '}' || word == "end")
		switch {
		case closer != "":
			l.role = continuesPrevious
			// The indent within a comment is only for looks.
			if closer == "*/" {
				l.indent = lines[len(lines)-1].indent
			}
		case strings.IndexByte("{})]", code[0]) >= 0 || slices.Contains(continuations, word):
			l.role = continuesPrevious
		case strings.IndexByte("#@/;", code[0]) >= 0 || strings.HasPrefix(code, "--"):
			l.role = leadsNext
		default:
			l.role = mayStartDeclaration
		}
		lines = append(lines, l)
		closer = syntax.closerAfter(code, closer)
		afterBlank = false
	}
	return lines
}

// A syntax has a language's delimiters of strings and comments that may span lines, and its marker of a line comment.
type syntax struct {
	multiline   []delimiters
	lineComment string
}

type delimiters struct{ open, close string }

func syntaxOf(extension string) syntax {
	among := func(list string) bool {
		return slices.Contains(strings.Fields(list), strings.TrimPrefix(extension, "."))
	}
	blockComment := delimiters{"/*", "*/"}
	tripleQuotes := delimiters{`"""`, `"""`}
	switch {
	case among("py pyi jl ex exs bzl graphql gql"):
		return syntax{[]delimiters{tripleQuotes, {"'''", "'''"}}, "#"}
	case among("go js mjs cjs jsx ts mts cts tsx"):
		return syntax{[]delimiters{blockComment, {"`", "`"}}, "//"}
	case among("java kt kts scala groovy c h cc cpp cxx hpp hh hxx cu cs rs swift dart php proto css scss sql"):
		return syntax{[]delimiters{blockComment, tripleQuotes}, "//"}
	case among("ps1 psm1"):
		return syntax{[]delimiters{{"<#", "#>"}}, "#"}
	}
	return syntax{}
}

// closerAfter returns what ends the string or comment that is open after a line, given the same for the line before.
func (s syntax) closerAfter(code, closer string) string {
	for len(s.multiline) > 0 && code != "" {
		if closer != "" {
			_, after, isClosed := strings.Cut(code, closer)
			if !isClosed {
				return closer
			}
			code = after
			closer = ""
			continue
		}

		at := strings.IndexAny(code, "\"'`/#<")
		if at < 0 {
			return ""
		}
		code = code[at:]
		i := slices.IndexFunc(s.multiline, func(d delimiters) bool { return strings.HasPrefix(code, d.open) })
		switch {
		case i >= 0:
			code = code[len(s.multiline[i].open):]
			closer = s.multiline[i].close
		case strings.HasPrefix(code, s.lineComment):
			return ""
		default:
			code = afterString(code)
		}
	}
	return closer
}

// afterString skips a string that ends on its line, or else one byte.
func afterString(code string) string {
	const maxLength = 1000 // The limit keeps a minified line full of stray quotes from taking quadratic time.
	isQuote := code[0] == '"' || code[0] == '\''
	for i := 1; isQuote && i < min(len(code), maxLength); i++ {
		switch code[i] {
		case '\\':
			i++
		case code[0]:
			return code[i+1:]
		}
	}
	return code[1:]
}
