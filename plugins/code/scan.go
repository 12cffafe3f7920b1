package code

import (
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// role is zero for a line that may start a declaration.
type role byte

const (
	// leads is a comment or an annotation, which belongs to what follows.
	leads role = iota + 1
	// continues cannot start a declaration: a closing bracket, or the inside of a string.
	continues
)

// line is one that is not blank.
type line struct {
	sdk.Range
	indent             int
	role               role
	afterBlank, closes bool
}

var continuations = []string{"end", "else", "elif", "elsif", "except", "finally", "catch", "where", "fi", "done", "esac"}

func scan(text, extension string) (lines []line) {
	q := quotesOf(extension)
	at, blank, closer := 0, false, ""
	for raw := range strings.Lines(text) {
		start := at
		at += len(raw)
		code := strings.TrimLeft(raw, " \t")
		l := line{Range: sdk.Range{Start: start}, indent: len(raw) - len(code), afterBlank: blank}
		if code = strings.TrimRight(code, " \t\n"); code == "" {
			blank = true
			continue
		}
		l.End = start + l.indent + len(code)
		word := code[:strings.IndexAny(code+" ", " :;(")]
		l.closes = code[0] == '}' || word == "end"
		switch {
		case closer != "":
			l.role, l.closes = continues, false
			// A comment's last line still leads, and its indent is only for looks.
			if closer == "*/" {
				l.indent = lines[len(lines)-1].indent
			}
		case strings.IndexByte("{})]", code[0]) >= 0 || slices.Contains(continuations, word):
			l.role = continues
		case strings.IndexByte("#@/;", code[0]) >= 0 || strings.HasPrefix(code, "--"):
			l.role = leads
		}
		closer, blank = q.follow(code, closer), false
		lines = append(lines, l)
	}
	return lines
}

// quotes are a language's ways to open a string or comment of several lines, each
// with its closer, and its way to open a comment of one.
type quotes struct {
	long    [][2]string
	comment string
}

func quotesOf(extension string) quotes {
	among := func(list string) bool {
		return slices.Contains(strings.Fields(list), strings.TrimPrefix(extension, "."))
	}
	block, triple := [2]string{"/*", "*/"}, [2]string{`"""`, `"""`}
	switch {
	case among("py pyi jl ex exs bzl graphql gql"):
		return quotes{[][2]string{triple, {"'''", "'''"}}, "#"}
	case among("go js mjs cjs jsx ts mts cts tsx"):
		return quotes{[][2]string{block, {"`", "`"}}, "//"}
	case among("java kt kts scala groovy c h cc cpp cxx hpp hh hxx cu cs rs swift dart php proto css scss sql"):
		return quotes{[][2]string{block, triple}, "//"}
	case among("ps1 psm1"):
		return quotes{[][2]string{{"<#", "#>"}}, "#"}
	}
	return quotes{}
}

// follow returns the closer that is awaited after a line, given the one awaited before it.
func (q quotes) follow(code, closer string) string {
	for len(q.long) > 0 && code != "" {
		if closer != "" {
			var closed bool
			if _, code, closed = strings.Cut(code, closer); closed {
				closer = ""
			}
			continue
		}
		at := strings.IndexAny(code, "\"'`/#<")
		if at < 0 {
			break
		}
		code = code[at:]
		if i := slices.IndexFunc(q.long, func(l [2]string) bool { return strings.HasPrefix(code, l[0]) }); i >= 0 {
			code, closer = code[len(q.long[i][0]):], q.long[i][1]
		} else if strings.HasPrefix(code, q.comment) {
			break
		} else {
			code = afterString(code)
		}
	}
	return closer
}

// afterString skips a string that ends on its line, or else one byte.
func afterString(code string) string {
	for i := 1; i < min(len(code), 1000) && (code[0] == '"' || code[0] == '\''); i++ {
		switch code[i] {
		case '\\':
			i++
		case code[0]:
			return code[i+1:]
		}
	}
	return code[1:]
}
