package text

import (
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// maxTitle bounds, in characters, a title that is repeated with every hit.
const maxTitle = 200

// headingTitle returns a heading's words, without markup or an anchor such as {#keys}.
func (d definitions) headingTitle(source string) string {
	source = strings.TrimSpace(truncate(source, maxLabel))
	if i := strings.LastIndexByte(source, '{'); i > 0 && strings.HasSuffix(source, "}") {
		for _, opening := range [...]string{"{#", "{ #", "{:", "{/*"} {
			if strings.HasPrefix(source[i:], opening) {
				source = strings.TrimSuffix(source[:i], `\`)
				break
			}
		}
	}
	// Pictures beside a heading's words are badges; one that stands alone is a logo.
	if title := d.plain(source, false); title != "" {
		return title
	}
	return d.plain(source, true)
}

// plain returns what a reader sees of a short stretch of inline Markdown,
// with or without the alt text of its pictures.
func (d definitions) plain(s string, alt bool) string {
	if !strings.ContainsAny(s, "\\`*_~[<&") {
		return oneLine(s)
	}
	hidden := make([]bool, len(s))
	hide := func(start, end int) {
		for i := start; i < end; i++ {
			hidden[i] = true
		}
	}
	d.findLinks(s, func(m match) {
		if m.kind == sdk.LinkImage && !alt {
			hide(m.Start, m.End)
		}
		hide(m.Start, m.text.Start)
		hide(m.text.End, m.End)
	})
	hideMarkup(s, hidden, hide)

	var out strings.Builder
	var code codeSpans
	for i := 0; i < len(s); {
		switch {
		case hidden[i]:
			i++
		case s[i] == '`':
			end, marks := code.skip(s, i), runOf(s[i:], '`')
			if end == i+marks {
				marks = 0 // never closed, so the backticks are text
			}
			out.WriteString(s[i+marks : end-marks])
			i = end
		default:
			i += writeUnescaped(&out, s[i:])
		}
	}
	return oneLine(out.String())
}

// hideMarkup hides HTML tags and the marks of emphasis that come in pairs.
func hideMarkup(s string, hidden []bool, hide func(start, end int)) {
	var code codeSpans
	open := map[string]int{} // where each kind of emphasis began
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case hidden[i]:
		case c == '\\':
			i++
		case c == '`':
			i = code.skip(s, i) - 1
		case c == '<':
			if tag, ok := tagAt(s, i); ok && isMarkup(tag) {
				hide(i, i+len(tag)+2)
			}
		case c == '*' || c == '_' || c == '~':
			end := i + runOf(s[i:], c)
			marks := s[i:end]
			start, isOpen := open[marks]
			switch {
			case marks == "~":
			case isOpen && !isSpace(s[i-1]) && !inWord(s, end):
				hide(start, start+len(marks))
				hide(i, end)
				delete(open, marks)
			case end < len(s) && !isSpace(s[end]) && !inWord(s, i-1):
				open[marks] = i
			}
			i = end - 1
		}
	}
}

// inWord keeps snake_case and 2*3*4 from being read as emphasis.
func inWord(s string, i int) bool {
	return i >= 0 && i < len(s) && (isLetter(s[i]) || isDigit(s[i]))
}

// unescape resolves backslash escapes and character references.
func unescape(s string) string {
	if !strings.ContainsAny(s, `\&`) {
		return s
	}
	var out strings.Builder
	for s != "" {
		s = s[writeUnescaped(&out, s):]
	}
	return out.String()
}

// writeUnescaped copies the first byte or escape of s and returns its width.
func writeUnescaped(out *strings.Builder, s string) int {
	if s[0] == '\\' && len(s) > 1 && s[1] > ' ' && s[1] <= '~' && !inWord(s, 1) {
		out.WriteByte(s[1])
		return 2
	}
	if s[0] == '&' {
		if r, width := entityAt(s); width > 0 {
			out.WriteRune(r)
			return width
		}
	}
	out.WriteByte(s[0])
	return 1
}

// oneLine makes each stretch of white space a single space, and bounds the length.
func oneLine(s string) string {
	return strings.TrimSpace(truncate(strings.Join(strings.Fields(s), " "), maxTitle))
}

// truncate returns the first n characters of s.
func truncate(s string, n int) string {
	if len(s) <= n {
		return s
	}
	end := 0
	for ; n > 0 && end < len(s); n-- {
		_, width := utf8.DecodeRuneInString(s[end:])
		end += width
	}
	return s[:end]
}

// codeSpans finds the ends of `code` in one paragraph. It remembers the runs of
// backticks that have no partner, so that each length is sought in vain only once.
type codeSpans struct{ unmatched uint16 }

// skip returns the end of the span that opens at offset i, or of its opening
// backticks if nothing closes it.
func (c *codeSpans) skip(s string, i int) int {
	n := runOf(s[i:], '`')
	if n >= 16 || c.unmatched&(1<<n) != 0 {
		return i + n
	}
	for j := i + n; ; {
		gap := strings.IndexByte(s[j:], '`')
		if gap < 0 {
			c.unmatched |= 1 << n
			return i + n
		}
		run := runOf(s[j+gap:], '`')
		if j += gap + run; run == n {
			return j
		}
	}
}
