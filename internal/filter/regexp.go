package filter

import "strings"

// SourceTest admits a source that starts with Folder, is Exact or matches Regexp. With Bare, it is enough that the
// source's last element is Exact or matches Regexp. If Exact is empty, it admits every source.
type SourceTest struct {
	Exact, Folder string
	// Regexp is for the whole name, in the syntax that Go and Lucene share.
	Regexp string
	Bare   bool
}

// Source returns the test that a source must pass.
func (m *Matcher) Source() SourceTest { return m.source.test() }

// ExcludedSource returns the test that a source must fail, if the filter has one.
func (m *Matcher) ExcludedSource() (SourceTest, bool) {
	if m.excluded == nil {
		return SourceTest{}, false
	}
	return m.excluded.test(), true
}

func (s source) test() SourceTest {
	t := SourceTest{Exact: s.pattern, Folder: s.folder, Bare: s.bare}
	if s.glob {
		t.Regexp = globRegexp([]rune(t.Exact))
	}
	return t
}

func quote(r rune) string {
	if strings.ContainsRune(`.?+*|{}[]()"\^$-`, r) {
		return `\` + string(r)
	}
	return string(r)
}

// globRegexp converts a glob, which must be valid, to a regular expression.
func globRegexp(glob []rune) string {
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
