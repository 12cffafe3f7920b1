package filter

import "strings"

func quote(r rune) string {
	if strings.ContainsRune(`.?+*|{}[]()"\^$-`, r) {
		return `\` + string(r)
	}
	return string(r)
}

// Regexp converts a pattern that is a glob to a regular expression for the whole name, in the syntax that Go and
// Lucene share.
func (s *SourcePattern) Regexp() string {
	glob := []rune(s.Text)
	var out strings.Builder
	depth := 0
	// edge reports whether the character at i bounds an element of the path, or an alternative in braces.
	edge := func(i int, marks string) bool {
		return i < 0 || i >= len(glob) || glob[i] == '/' || depth > 0 && strings.ContainsRune(marks, glob[i])
	}
	// stars reports whether a ** that is a whole element starts at i.
	stars := func(i int) bool {
		return i+1 < len(glob) && glob[i] == '*' && glob[i+1] == '*' && edge(i-1, "{,") && edge(i+2, ",}")
	}
	slash := func(i int) bool { return i < len(glob) && glob[i] == '/' }

	for i := 0; i < len(glob); i++ {
		r := glob[i]
		piece := quote(r)
		switch {
		case r == '/' && stars(i+1) && !slash(i+3):
			piece = "(/.*)?"
			i += 2
		case stars(i) && slash(i+2):
			piece = "(.*/)?"
			i += 2
		case stars(i):
			piece = ".*"
			i++
		case r == '*':
			piece = "[^/]*"
		case r == '?':
			piece = "[^/]"
		case r == '\\':
			i++
			piece = quote(glob[i])
		case r == '[':
			piece, i = classRegexp(glob, i+1)
		case r == '{':
			piece = "(("
			depth++
		case r == ',' && depth > 0:
			piece = ")|("
		case r == '}' && depth > 0:
			piece = "))"
			depth--
		}
		out.WriteString(piece)
	}
	return out.String()
}

// classRegexp converts the class that starts at i, and returns the place of its closing bracket.
func classRegexp(glob []rune, i int) (string, int) {
	class := ""
	if glob[i] == '!' || glob[i] == '^' {
		class = "^"
		i++
	}
	next := func() rune {
		if glob[i] == '\\' {
			i++
		}
		i++
		return glob[i-1]
	}
	for glob[i] != ']' {
		low := next()
		class += quote(low)
		if glob[i] == '-' && glob[i+1] != ']' {
			i++
			class += "-" + quote(max(low, next()))
		}
	}
	return "[" + class + "]", i
}
