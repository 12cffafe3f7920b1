package text

import (
	"strings"

	"github.com/anole/anole/sdk"
)

// The constructs here span lines, and nothing within them is a heading. Each
// method reports whether l opens one, and if so moves the scanner past its end.

func (s *scanner) fenced(open line) bool {
	mark := fence(open.rest)
	if mark == "" {
		return false
	}
	s.endParagraph()

	// A block that is never closed ends with whatever contains it.
	margin := s.margin()
	if open.indent >= margin+4 && !s.mdx {
		margin += 4
	}
	end := open.End
	for s.next < len(s.text) {
		l := lineAt(s.text, s.next)
		l.unquote(open.quotes)
		closes := strings.HasPrefix(l.rest, mark) && runOf(l.rest, mark[0]) == len(l.rest) &&
			l.indent <= max(margin+3, open.indent)
		if l.quotes < open.quotes || l.rest != "" && l.indent < margin && !closes {
			break
		}
		end, s.next = l.End, l.End+1
		if closes {
			break
		}
	}
	s.add(sdk.Block{Kind: sdk.BlockCode, Range: sdk.Range{Start: open.Start, End: end}})
	return true
}

// table starts from the rule, with the open paragraph's last line as its header.
func (s *scanner) table(rule line) bool {
	header := s.paragraph.last
	if s.paragraph.lines == 0 || !isTableRule(rule.rest) || !strings.Contains(header.rest, "|") {
		return false
	}
	s.endParagraph()
	end := rule.End
	for s.next < len(s.text) {
		l := lineAt(s.text, s.next)
		l.unquote(rule.quotes)
		if level, _ := atxHeading(l.rest); level > 0 || !strings.Contains(l.rest, "|") || fence(l.rest) != "" {
			break
		}
		s.mayLink(l.Range)
		s.mayTag(l.Range)
		end, s.next = l.End, l.End+1
	}
	s.add(sdk.Block{Kind: sdk.BlockTable, Range: sdk.Range{Start: header.Start, End: end}, HeaderEnd: rule.End})
	return true
}

// enclosures are the stretches of other languages that run to a closing mark.
var enclosures = []struct {
	open, close string
	kind        sdk.BlockKind // empty for a comment, which is chunked as prose
}{
	{"<!--", "-->", ""},
	{"{/*", "*/}", ""},
	{"<pre", "</pre>", sdk.BlockCode},
	{"<script", "</script>", sdk.BlockCode},
	{"<style", "</style>", sdk.BlockCode},
	{"<table", "</table>", sdk.BlockTable},
	{"$$", "$$", sdk.BlockCode},
}

// embedded passes over comments, formulas, raw HTML and MDX's JavaScript.
func (s *scanner) embedded(l line) bool {
	if s.mdx && s.script(l) {
		return true
	}
	if c := l.rest[0]; c != '<' && c != '{' && c != '$' || l.indent >= s.margin()+4 && !s.mdx {
		return false
	}
	for _, e := range enclosures {
		after, ok := strings.CutPrefix(l.rest, e.open)
		longerName := e.kind != "" && after != "" && after[0] != '>' && !isSpace(after[0])
		if !ok || longerName || s.unclosed[e.close] {
			continue
		}
		from := l.Start + strings.Index(s.text[l.Start:], e.open) + len(e.open)
		n := strings.Index(s.text[from:], e.close)
		if n < 0 {
			s.unclosed[e.close] = true
			return false
		}
		if e.close == "$$" && strings.Contains(s.text[from:from+n], "\n\n") {
			return false // a stray mark: a formula has no blank lines
		}
		s.enclose(l.Start, from+n, e.kind)
		return true
	}
	return false
}

// enclose passes from start to the end of the line that holds offset last.
func (s *scanner) enclose(start, last int, kind sdk.BlockKind) {
	s.endParagraph()
	r := sdk.Range{Start: start, End: lineAt(s.text, last).End}
	s.next = r.End + 1
	block := sdk.Block{Kind: kind, Range: r}
	if kind == sdk.BlockTable {
		block.HeaderEnd = htmlHeaderEnd(s.text[:r.End], r.Start)
		s.mayLink(r)
	}
	if kind != "" {
		s.add(block)
	}
}

// htmlHeaderEnd returns the end of the last row before the first data cell of the table at start, or zero.
func htmlHeaderEnd(text string, start int) int {
	const rowEnd = "</tr>"
	header, _, _ := strings.Cut(text[start:], "<td")
	end := strings.LastIndex(header, rowEnd)
	if end < 0 {
		return 0
	}
	return start + end + len(rowEnd)
}

// script passes over MDX's imports and exports, and over a template string in
// JSX, which is how components are handed code.
func (s *scanner) script(l line) bool {
	isModule := strings.HasPrefix(l.rest, "import ") || strings.HasPrefix(l.rest, "export ")
	if isModule && s.paragraph.lines == 0 && l.indent == 0 && l.quotes == 0 {
		s.enclose(l.Start, l.Start+s.moduleLength(s.text[l.Start:]), sdk.BlockCode)
		return true
	}
	before, after, ok := strings.Cut(l.rest, "{`")
	if !ok || strings.Contains(before, "`") || strings.Contains(after, "`") || s.unclosed["`}"] {
		return false
	}
	n := strings.Index(s.text[l.End:], "`}")
	if n < 0 {
		s.unclosed["`}"] = true
		return false
	}
	s.enclose(l.Start, l.End+n, sdk.BlockCode)
	return true
}

// moduleLength measures JavaScript up to the first blank line that is outside
// all brackets and template strings, or up to the first of all if they never close.
func (s *scanner) moduleLength(code string) int {
	depth, inTemplate := 0, false
	for i := 0; i < len(code) && !s.unclosed["}"]; i++ {
		switch c := code[i]; {
		case c == '`':
			inTemplate = !inTemplate
		case inTemplate:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == '\n' && depth <= 0:
			if next := lineAt(code, i+1); next.rest == "" || next.rest[0] == '#' {
				return i
			}
		}
	}
	if depth > 0 || inTemplate {
		s.unclosed["}"] = true
	}
	if n := strings.Index(code, "\n\n"); n >= 0 && s.unclosed["}"] {
		return n
	}
	return len(code)
}
