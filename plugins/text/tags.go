package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

const (
	// maxTags is low because a document's tags come back with each of its hits.
	maxTags     = 200
	tooManyTags = "only the first 200 tags in the text were recorded, though all of the text was indexed; " +
		"split the file to keep the others"

	maxTagBytes = 200
)

// inlineCode holds the HTML elements whose content is not prose.
var inlineCode = map[string]bool{"code": true, "kbd": true, "pre": true, "samp": true, "script": true, "style": true}

// A tagFinder collects the tags in a page's prose, such as #baking and #project/active, by Obsidian's rules.
type tagFinder struct {
	text        string
	definitions definitions
	// resume is the offset at which prose goes on. A comment can run over several paragraphs.
	resume int
	// unclosed holds the closing marks that the rest of the text lacks, so that each is sought in vain only once.
	unclosed map[string]bool
	tags     nameList
}

// collectTags returns the distinct tags in some ranges of a text, and whether they are all there.
func (d definitions) collectTags(text string, ranges []sdk.Range) (tags []string, all bool) {
	f := tagFinder{text: text, definitions: d, unclosed: map[string]bool{}}
	for _, r := range ranges {
		f.scan(r)
		if len(f.tags.names) > maxTags {
			return f.tags.names[:maxTags], false
		}
	}
	return f.tags.names, true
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

func (f *tagFinder) scan(r sdk.Range) {
	s := f.text[r.Start:r.End]
	var code codeSpans
	i := max(f.resume-r.Start, 0)
	for i < len(s) && len(f.tags.names) <= maxTags {
		switch s[i] {
		case '\\':
			i += 2
		case '`':
			i = code.skip(s, i)
		case '$':
			i = skipFormula(s, i)
		case '[':
			i = f.skipLink(s, i)
		case '{':
			i = skipAnchor(s, i)
		case '%', '<':
			i = f.skipMarkup(r, r.Start+i) - r.Start
		case '#':
			f.tags.add(tagName(s, i))
			i++
		default:
			i++
		}
	}
	f.resume = r.Start + i
}

// Each of the skip functions returns the end of what opens at an offset, or the next offset if nothing does.

// skipFormula passes over $x$ and $$x$$. The dollars in "$5 and $6" are prices.
func skipFormula(s string, i int) int {
	start := i + runOf(s[i:], '$')
	n := strings.IndexByte(s[start:], '$')
	if n < 0 {
		return start
	}
	closing := start + n
	end := closing + runOf(s[closing:], '$')
	isDisplayed := start-i == 2 && end-closing == 2
	isInline := !isSpace(s[start]) && !isSpace(s[closing-1]) && (end == len(s) || !isDigit(s[end]))
	if isDisplayed || isInline {
		return end
	}
	return start
}

// skipAnchor passes over the opening of a heading's id, as in "Keys { #rotate }".
func skipAnchor(s string, i int) int {
	for _, opening := range [...]string{"{ #", "{: #", "{/* #"} {
		if strings.HasPrefix(s[i:], opening) {
			return i + len(opening)
		}
	}
	return i + 1
}

// skipLink passes over a link's text as well as its target, since either may name an anchor.
func (f *tagFinder) skipLink(s string, i int) int {
	link := wikiLink(s, i)
	n := indexEither(s[i+1:], '[', ']')
	if link.kind == "" && n >= 0 && s[i+1+n] == ']' {
		link = f.definitions.bracketLink(s, i, i+1+n)
	}
	return max(link.End, i+1)
}

// skipMarkup passes over a comment, an HTML tag or an element of code. Its offsets are those of the whole text.
func (f *tagFinder) skipMarkup(paragraph sdk.Range, at int) int {
	rest := f.text[at:paragraph.End]
	switch {
	case strings.HasPrefix(rest, "%%"):
		return f.skipPast("%%", at+len("%%"))
	case strings.HasPrefix(rest, "<!--"):
		return f.skipPast("-->", at+len("<!--"))
	case rest[0] != '<':
		return at + 1
	}
	inside, ok := tagAt(rest, 0)
	if !ok {
		return at + 1
	}
	end := at + len(inside) + len("<>")
	element, _, _ := strings.Cut(inside, " ")
	if inlineCode[element] {
		return f.skipPast("</"+element+">", end)
	}
	return end
}

// skipPast returns the end of the next closing mark. If there is none, the opening mark was only text.
func (f *tagFinder) skipPast(closing string, from int) int {
	if f.unclosed[closing] {
		return from
	}
	n := strings.Index(f.text[from:], closing)
	if n < 0 {
		f.unclosed[closing] = true
		return from
	}
	return from + n + len(closing)
}

// startsWord reports whether only emphasis or a quote's marker lies between offset i and a space or a table's bar.
// That rules out C#, page.html#part and &#x41;.
func startsWord(s string, i int) bool {
	before := strings.TrimRight(s[:i], "*~=>")
	last, _ := utf8.DecodeLastRuneInString(before)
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
		return isLetter(byte(r)) || isDigit(byte(r)) || r == '_' || r == '-' || r == '/'
	}
	// Emoji are symbols, and some are several that are joined.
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
