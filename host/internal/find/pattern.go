package find

import "strings"

// A pattern is one line of an ignore file. It is not handed to doublestar,
// whose dialect differs from git's in braces, classes and a final "/**".
type pattern struct {
	parts    []string // one for each name of a path; anyDepth stands for several
	anchored bool     // it matches from its file's folder, not at any depth
	dirOnly  bool
	negated  bool
}

const anyDepth = "**"

func parsePatterns(text string) []pattern {
	var patterns []pattern
	for line := range strings.SplitSeq(text, "\n") {
		line = trimSpaces(strings.TrimSuffix(line, "\r"))
		if line == "" || line[0] == '#' {
			continue
		}
		var p pattern
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.dirOnly = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		p.parts = splitParts(strings.TrimPrefix(line, "/"))
		last := len(p.parts) - 1
		if p.anchored && p.parts[last] == anyDepth {
			p.parts = append(p.parts, "*") // "a/**" matches everything inside a, but not a itself.
		}
		patterns = append(patterns, p)
	}
	return patterns
}

// trimSpaces drops the spaces at a line's end that no backslash protects.
func trimSpaces(line string) string {
	end := 0
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case ' ':
			continue
		case '\\':
			i++
		}
		end = min(i+1, len(line))
	}
	return line[:end]
}

// splitParts divides a pattern at the slashes that are not in brackets.
func splitParts(s string) []string {
	var parts []string
	add := func(part string) {
		if len(part) > 1 && strings.Trim(part, "*") == "" {
			part = anyDepth
		}
		parts = append(parts, part)
	}
	start := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '/':
			add(s[start:i])
			start = i + 1
		case '\\':
			i++
			if i < len(s) && s[i] == '/' {
				add(s[start : i-1])
				start = i + 1
			}
		case '[':
			width, _ := matchClass(s[i:], 0)
			i += width - 1
		}
	}
	add(s[start:])
	return parts
}

func (p pattern) match(names []string, dir bool) bool {
	switch {
	case p.dirOnly && !dir:
		return false
	case !p.anchored:
		return matchName(p.parts[0], names[len(names)-1])
	}
	// Only the latest wildcard is ever retried, so no pattern takes exponential time.
	var part, name, retryName int
	retryPart := -1
	for name < len(names) {
		switch {
		case part < len(p.parts) && p.parts[part] == anyDepth:
			part++
			retryPart, retryName = part, name
		case part < len(p.parts) && matchName(p.parts[part], names[name]):
			part, name = part+1, name+1
		case retryPart < 0:
			return false
		default:
			retryName++
			part, name = retryPart, retryName
		}
	}
	return part == len(p.parts)
}

// matchName matches one name. Like git, it compares bytes and not characters.
func matchName(pattern, name string) bool {
	var p, n, retryN int
	retryP := -1
	for n < len(name) {
		if p < len(pattern) && pattern[p] == '*' {
			p++
			retryP, retryN = p, n
			continue
		}
		width, ok := matchByte(pattern[p:], name[n])
		switch {
		case ok:
			p, n = p+width, n+1
		case retryP < 0:
			return false
		default:
			retryN++
			p, n = retryP, retryN
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// matchByte matches c against the element that starts a pattern, and returns its width.
func matchByte(pattern string, c byte) (width int, ok bool) {
	switch {
	case pattern == "":
		return 0, false
	case pattern[0] == '[':
		return matchClass(pattern, c)
	case pattern[0] == '\\':
		return 2, len(pattern) > 1 && pattern[1] == c
	}
	return 1, pattern[0] == '?' || pattern[0] == c
}

// matchClass is matchByte for a class in brackets. A malformed one takes the
// rest of the pattern and matches nothing.
func matchClass(s string, c byte) (width int, ok bool) {
	i := 1
	negated := i < len(s) && (s[i] == '!' || s[i] == '^')
	if negated {
		i++
	}
	literal := func() byte {
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
		i++
		return s[i-1]
	}
	for first := i; i < len(s); {
		if s[i] == ']' && i > first {
			return i + 1, ok != negated
		}
		if name, isNamed := className(s[i:]); isNamed {
			ranges, known := namedClasses[name]
			if !known {
				break
			}
			for ; ranges != ""; ranges = ranges[2:] {
				ok = ok || ranges[0] <= c && c <= ranges[1]
			}
			i += len(name) + len("[::]")
			continue
		}
		low := literal()
		ok = ok || c == low
		if i+1 < len(s) && s[i] == '-' && s[i+1] != ']' {
			i++
			high := literal()
			ok = ok || low <= c && c <= high
		}
	}
	return len(s), false
}

// className reads the name of a class such as [:digit:] at the start of s.
func className(s string) (string, bool) {
	rest, ok := strings.CutPrefix(s, "[:")
	if !ok {
		return "", false
	}
	rest, _, closed := strings.Cut(rest, "]")
	name, ok := strings.CutSuffix(rest, ":")
	return name, closed && ok
}

// namedClasses gives each class as pairs of a first and a last byte.
var namedClasses = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "\t\t  ", "cntrl": "\x00\x1f\x7f\x7f",
	"digit": "09", "graph": "!~", "lower": "az", "print": " ~",
	"punct": "!/:@[`{~", "space": "\t\n\r\r  ", "upper": "AZ", "xdigit": "09AFaf",
}
