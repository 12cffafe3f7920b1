package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/sdk"
)

const (
	// maxTags is low because a document's tags come back with each of its hits.
	maxTags     = 200
	tooManyTags = "only the first 200 tags in the text were recorded, though all of the text was indexed; " +
		"split the file to keep the others"

	maxTagBytes = 200
)

// codeElements holds the HTML elements whose content is not prose.
var codeElements = map[string]bool{"code": true, "kbd": true, "pre": true, "samp": true, "script": true, "style": true}

// tags returns the distinct tags in the page's prose, such as #baking and #project/active, by Obsidian's rules.
// It stops soon after maxTags.
func (p *page) tags() []string {
	finder := tagFinder{text: p.text, marks: missingMarks{}}
	for piece := range inlinePieces(p.text, p.mayHaveTags) {
		if len(finder.tags.names) > maxTags {
			break
		}
		finder.visit(p.parseInline(p.text[piece.Start:piece.End]), piece)
	}
	return finder.tags.names
}

// mayAffectTags reports whether a paragraph could hold a tag, or open a comment that hides one.
// Few do, so this is all that most paragraphs cost.
func mayAffectTags(s string) bool {
	for i := range len(s) - 1 {
		c := s[i]
		if c > '<' {
			continue // Letters are the common case.
		}
		isComment := c == '%' && s[i+1] == '%' || c == '<' && s[i+1] == '!'
		if isComment || c == '#' && tagName(s, i) != "" {
			return true
		}
	}
	return false
}

type tagFinder struct {
	text string
	// resume is the offset at which prose goes on after a formula or a comment, which can span several paragraphs.
	resume int
	marks  missingMarks
	tags   nameList
}

// visit finds the tags below a node of a paragraph's syntax tree.
func (f *tagFinder) visit(node ast.Node, paragraph sdk.Range) {
	switch n := node.(type) {
	case *ast.Link, *ast.Image:
		// A link's text may name an anchor, as its target does.
	case *ast.Text:
		words := n.Value.Index()
		f.scan(paragraph, words.Start, words.Stop)
	case *ast.RawHTML:
		start := paragraph.Start + n.Pos()
		end := paragraph.Start + htmlTagEnd(n)
		element, _, _ := strings.Cut(strings.Trim(f.text[start:end], "<>"), " ")
		if start >= f.resume && codeElements[element] {
			f.resume = f.skipPast("</"+element+">", end)
		}
	default:
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			f.visit(child, paragraph)
		}
	}
}

// scan finds the tags in a stretch of plain text. Its offsets count from the start of the paragraph.
func (f *tagFinder) scan(paragraph sdk.Range, start, end int) {
	base := paragraph.Start
	s := f.text[base:paragraph.End]
	i := max(start, f.resume-base)
	for i < end {
		switch {
		case s[i] == '\\':
			i += 2
		case s[i] == '$':
			i = skipFormula(s, i)
		case s[i] == '{':
			i = skipAnchor(s, i)
		case strings.HasPrefix(s[i:], "%%"):
			i = f.skipPast("%%", base+i+len("%%")) - base
		case strings.HasPrefix(s[i:], "<!--"):
			i = f.skipPast("-->", base+i+len("<!--")) - base
		case s[i] == '#':
			f.tags.add(tagName(s, i))
			i++
		default:
			i++
		}
	}
	f.resume = base + i
}

// skipPast returns the end of the next closing mark in the text. If there is none, the opening mark was only text.
func (f *tagFinder) skipPast(closing string, from int) int {
	at := f.marks.index(f.text, closing, from)
	if at < 0 {
		return from
	}
	return at + len(closing)
}

// skipFormula returns the end of the $x$ or $$x$$ at offset i. In "$5 and $6" it passes over only the first dollar.
func skipFormula(s string, i int) int {
	start := i + runOf(s[i:], '$')
	n := strings.IndexByte(s[start:], '$')
	if n < 0 {
		return start
	}
	closing := start + n
	end := closing + runOf(s[closing:], '$')
	isDisplayed := start-i == 2 && end-closing == 2
	isInline := !isSpace(s[start]) && !isSpace(s[closing-1]) && (end == len(s) || !chars.IsDigit(s[end]))
	if isDisplayed || isInline {
		return end
	}
	return start
}

// skipAnchor returns the offset after the brace at i, or after the "#" if the brace opens an id: "Keys { #rotate }".
func skipAnchor(s string, i int) int {
	for _, opening := range [...]string{"{ #", "{: #", "{/* #"} {
		if strings.HasPrefix(s[i:], opening) {
			return i + len(opening)
		}
	}
	return i + 1
}

// startsWord reports whether only emphasis or a quote's marker lies between offset i and a space or a table's bar.
// That rules out C#, page.html#part and &#x41;.
func startsWord(s string, i int) bool {
	before := strings.TrimRight(s[:i], "*~=>")
	last := chars.Last(before)
	return before == "" || last == '|' || unicode.IsSpace(last)
}

// tagName returns the tag that the # at offset i opens, or "" if it opens none.
func tagName(s string, i int) string {
	if !startsWord(s, i) {
		return ""
	}
	rest := strings.TrimLeftFunc(s[i+1:], isTagCharacter)
	name := strings.TrimRight(s[i+1:len(s)-len(rest)], "/")
	isNumber := strings.TrimFunc(name, unicode.IsDigit) == ""
	isPunctuation := strings.Trim(name, "_-/") == ""
	if isNumber || isPunctuation || len(name) > maxTagBytes || isColour(name, rest) {
		return ""
	}
	return name
}

func isTagCharacter(r rune) bool {
	if r < utf8.RuneSelf {
		return chars.IsAlphanumeric(byte(r)) || r == '_' || r == '-' || r == '/'
	}
	// Emoji are symbols, and some of them consist of several symbols with joiners between.
	const zeroWidthJoiner, zeroWidthNonJoiner = '\u200D', '\u200C'
	return unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.So, unicode.Sk) ||
		r == zeroWidthJoiner || r == zeroWidthNonJoiner
}

// isColour tells #fff, #f00 and #1e90ff from #cafe and #b2b, which are hexadecimal only by chance.
// Before the end of a CSS declaration, any of them is a colour.
func isColour(name, rest string) bool {
	isShort := len(name) == 3 || len(name) == 4
	isLong := len(name) == 6 || len(name) == 8
	if !isShort && !isLong || strings.Trim(name, "0123456789abcdefABCDEF") != "" {
		return false
	}
	rest = strings.TrimLeft(rest, " ")
	switch {
	case strings.HasPrefix(rest, ";"), strings.HasPrefix(rest, "}"), runOf(name, name[0]) == len(name):
		return true
	case isLong:
		return strings.ContainsAny(name, "0123456789") || name[0] == name[1]
	}
	return strings.Contains(name, "0")
}
