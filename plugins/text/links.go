package text

import (
	"cmp"
	"path"
	"strings"

	"github.com/anole/anole/sdk"
)

const (
	maxLinks     = 10_000
	tooManyLinks = "only the first 10,000 links were recorded, though all of the text was indexed; split the file to keep the others"

	maxLabel   = 1000 // bytes between a link's brackets, as in CommonMark
	maxTarget  = 4096
	maxNesting = 8 // of brackets, and of parentheses in a target
)

// definitions holds the targets of a page's reference links, by folded label.
// Reading any inline Markdown needs them, since "[x]" is a link only if defined.
type definitions map[string]string

// collectLinks returns the distinct links in the values of the front matter and
// in some ranges of a text, and whether they are all there.
func (d definitions) collectLinks(values []string, text string, ranges []sdk.Range) (links []sdk.Link, all bool) {
	seen := map[sdk.Link]bool{}
	add := func(source string, m match) {
		isUsable := m.target != "" && len(m.target) <= maxTarget && !strings.HasPrefix(m.target, "data:")
		if !isUsable || len(links) > maxLinks {
			return
		}
		link := sdk.Link{Kind: m.kind, Target: unescape(m.target), Text: d.plain(source[m.text.Start:m.text.End], true)}
		if !seen[link] {
			seen[link] = true
			links = append(links, link)
		}
	}
	for _, value := range values {
		for _, m := range wikiLinksIn(value) {
			add(value, m)
		}
	}
	for _, r := range ranges {
		if len(links) > maxLinks {
			break
		}
		source := text[r.Start:r.End]
		d.findLinks(source, func(m match) { add(source, m) })
	}
	return links[:min(len(links), maxLinks)], len(links) <= maxLinks
}

// wikiLinksIn returns the links to pages in a value of the front matter, where no other Markdown counts.
func wikiLinksIn(value string) (links []match) {
	if !strings.Contains(value, "[[") {
		return nil
	}
	definitions{}.findLinks(value, func(m match) {
		if m.kind == sdk.LinkWiki {
			links = append(links, m)
		}
	})
	return links
}

func foldLabel(label string) string { return strings.ToLower(strings.Join(strings.Fields(label), " ")) }

// A match is a link as it stands in the source.
type match struct {
	sdk.Range
	text   sdk.Range // the part that a reader sees
	kind   sdk.LinkKind
	target string
}

// findLinks visits the links in a paragraph.
func (d definitions) findLinks(s string, visit func(match)) {
	var (
		open []int // brackets that wait to be closed
		code codeSpans
	)
	for i := 0; i < len(s); i++ {
		var m match
		switch s[i] {
		case '\\':
			i++
		case '`':
			i = code.skip(s, i) - 1
		case '<':
			m = htmlLink(s, i)
		case '[':
			if m = wikiLink(s, i); m.kind == "" {
				if len(open) == maxNesting {
					open = open[:copy(open, open[1:])]
				}
				open = append(open, i)
			}
		case ']':
			if last := len(open) - 1; last >= 0 {
				m, open = d.bracketLink(s, open[last], i), open[:last]
			}
		}
		if m.kind != "" {
			visit(m)
			i = m.End - 1
		}
	}
}

// bracketLink reads an inline or reference link whose text lies between two brackets.
func (d definitions) bracketLink(s string, left, right int) match {
	if right-left > maxLabel {
		return match{}
	}
	m := match{Range: sdk.Range{Start: left}, text: sdk.Range{Start: left + 1, End: right}, kind: sdk.LinkURL}
	if left > 0 && s[left-1] == '!' {
		m.Start, m.kind = left-1, sdk.LinkImage
	}
	label, rest := s[left+1:right], s[right+1:]
	if inside, ok := strings.CutPrefix(rest, "("); ok {
		target, after := destination(strings.TrimLeft(inside, " \t\n"))
		if after, ok = strings.CutPrefix(skipTitle(after), ")"); ok {
			m.target, m.End = target, len(s)-len(after)
			return m
		}
	}
	if inside, ok := strings.CutPrefix(rest, "["); ok {
		if n := indexEither(inside, '[', ']'); n >= 0 && n <= maxLabel && inside[n] == ']' {
			label, rest = cmp.Or(inside[:n], label), inside[n+1:]
		}
	}
	if m.target, m.End = d[foldLabel(label)], len(s)-len(rest); m.target == "" {
		return match{}
	}
	return m
}

// destination splits off the target that s starts with.
func destination(s string) (target, rest string) {
	if inside, ok := strings.CutPrefix(s, "<"); ok {
		if n := indexEither(inside, '<', '>'); n >= 0 && inside[n] == '>' {
			return inside[:n], inside[n+1:]
		}
		return "", s
	}
	depth := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == '(':
			if depth++; depth > maxNesting {
				return "", s
			}
		case c == ')' && depth > 0:
			depth--
		case c == ')' || isSpace(c):
			return s[:i], s[i:]
		}
	}
	return s, ""
}

// skipTitle passes over white space and the title that may follow a target.
func skipTitle(s string) string {
	if s = strings.TrimLeft(s, " \t\n"); s == "" || s[0] != '"' && s[0] != '\'' && s[0] != '(' {
		return s
	}
	end := s[0]
	if end == '(' {
		end = ')'
	}
	if n := indexEither(s[1:], s[0], end); n >= 0 && s[1+n] == end {
		return strings.TrimLeft(s[n+2:], " \t\n")
	}
	return s
}

// wikiLink reads [[page]], [[page|text]] or an embedded ![[picture.png]].
func wikiLink(s string, i int) match {
	inside, ok := strings.CutPrefix(s[i:], "[[")
	if !ok {
		return match{}
	}
	n := indexEither(inside, '[', ']')
	if n <= 0 || n > maxLabel || !strings.HasPrefix(inside[n:], "]]") || strings.HasPrefix(inside[n:], "]](") ||
		strings.Contains(inside[:n], "\n") {
		return match{}
	}
	m := match{Range: sdk.Range{Start: i, End: i + n + 4}, text: sdk.Range{Start: i + 2, End: i + 2 + n}, kind: sdk.LinkWiki}
	page, _, aliased := strings.Cut(inside[:n], "|")
	if aliased {
		m.text.Start += len(page) + 1
	}
	m.target = strings.TrimSpace(strings.TrimSuffix(page, `\`)) // in a table the bar is escaped
	if i > 0 && s[i-1] == '!' {
		m.Start--
		switch strings.ToLower(path.Ext(m.target)) {
		case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp", ".avif":
			m.kind = sdk.LinkImage
		}
	}
	return m
}

// indexEither finds the first a or b. Searches for a closing mark stop at the
// next opening one too, which keeps them linear when nothing is ever closed.
func indexEither(s string, a, b byte) int {
	for i := range len(s) {
		if s[i] == a || s[i] == b {
			return i
		}
	}
	return -1
}
