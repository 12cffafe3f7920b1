package text

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

const (
	// maxBlocks bounds memory on a file of nothing but headings. It also bounds
	// the other lists that grow with the file.
	maxBlocks     = 1_000_000
	tooManyBlocks = "only the first 1,000,000 headings, code blocks and tables were recognised, " +
		"and the rest were indexed as prose without a heading; split the file"

	maxListDepth = 32
	// Dashes under a longer paragraph were meant as a rule, whatever CommonMark says.
	maxUnderlined = 2
)

// A scanner finds the blocks of a Markdown text in one pass over its lines.
// It follows CommonMark as far as the structure of real pages needs.
type scanner struct {
	text string
	mdx  bool
	next int // where the next line starts

	items     []int // for each open list item, the column of its content
	quotes    int   // how deeply the previous line was quoted
	paragraph paragraph
	unclosed  map[string]bool // closing marks that the rest of the text is known to lack

	blocks      []sdk.Block
	firstLost   int         // where the first block beyond the limit starts, or else zero
	linked      []sdk.Range // paragraphs and rows that may hold links
	tagged      []sdk.Range // those that may hold tags
	definitions definitions
}

type paragraph struct {
	start int
	last  line
	lines int  // zero if no paragraph is open
	plain bool // it is not in a list, a quote or HTML, so it may turn out to be a heading
	// code is the length of the lines of indented code with which it starts.
	code int
}

func scan(text string, start int, mdx bool) *scanner {
	s := &scanner{text: text, mdx: mdx, next: start, unclosed: map[string]bool{}, definitions: definitions{}}
	for s.next < len(text) {
		l := lineAt(text, s.next)
		s.next = l.End + 1
		s.line(l)
	}
	s.endParagraph()

	// Titles wait until now because they may use links that are defined below them.
	for i, b := range s.blocks {
		s.blocks[i].Title = s.definitions.headingTitle(b.Title)
	}
	s.blocks = slices.DeleteFunc(s.blocks, func(b sdk.Block) bool { return b.Kind == sdk.BlockHeading && b.Title == "" })
	return s
}

func (s *scanner) line(l line) {
	if l.unquote(math.MaxInt); l.quotes != s.quotes {
		s.endParagraph()
		s.quotes, s.items = l.quotes, s.items[:0]
	}
	if l.rest == "" {
		s.endParagraph()
		return
	}
	if s.underlined(l) {
		return
	}
	for len(s.items) > 0 && l.indent < s.margin() {
		s.items = s.items[:len(s.items)-1]
	}
	if isRule(l.rest) {
		s.endParagraph()
		return
	}
	isItem := s.openItems(&l)
	switch {
	case l.rest == "", s.fenced(l), s.embedded(l), s.table(l):
	case !isItem && s.heading(l):
	case s.paragraph.lines == 0 && s.definition(l):
	default:
		if s.paragraph.lines == 0 {
			s.paragraph = paragraph{start: l.Start, plain: len(s.items) == 0 && !s.nested(l) && l.rest[0] != '<'}
		}
		isIndented := l.indent >= s.margin()+4 && !s.mdx
		if isIndented && s.paragraph.start+s.paragraph.code == l.Start {
			s.paragraph.code += l.End + 1 - l.Start
		}
		s.paragraph.last = l
		s.paragraph.lines++
	}
}

// margin is the column at which the innermost list item's content starts.
func (s *scanner) margin() int {
	if len(s.items) == 0 {
		return 0
	}
	return s.items[len(s.items)-1]
}

// nested reports whether a line is quoted or indented too far to be one of the
// page's own headings. MDX has no indented code, and authors indent within JSX.
func (s *scanner) nested(l line) bool {
	return l.quotes > 0 || l.indent > 3 && !s.mdx
}

// openItems takes the list markers from a line and reports whether it had any.
func (s *scanner) openItems(l *line) (opened bool) {
	for n := listMarker(l.rest); n > 0 && len(s.items) < maxListDepth; n = listMarker(l.rest) {
		s.endParagraph()
		l.skip(n)
		s.items, opened = append(s.items, l.indent), true
	}
	return opened
}

func (s *scanner) endParagraph() {
	if s.paragraph.lines > 0 {
		s.mayLink(sdk.Range{Start: s.paragraph.start, End: s.paragraph.last.End})
		s.mayTag(sdk.Range{Start: s.paragraph.start + s.paragraph.code, End: s.paragraph.last.End})
		s.paragraph.lines = 0
	}
}

func (s *scanner) mayLink(r sdk.Range) {
	text := s.text[r.Start:r.End]
	if len(s.linked) < maxBlocks && indexEither(text, '[', '<') >= 0 {
		s.linked = append(s.linked, r)
	}
}

func (s *scanner) mayTag(r sdk.Range) {
	if r.Start < r.End && len(s.tagged) < maxBlocks && mayAffectTags(s.text[r.Start:r.End]) {
		s.tagged = append(s.tagged, r)
	}
}

func (s *scanner) add(b sdk.Block) {
	if len(s.blocks) == maxBlocks {
		s.firstLost = cmp.Or(s.firstLost, b.Start)
		return
	}
	s.blocks = append(s.blocks, b)
}

func (s *scanner) addHeading(r sdk.Range, level int, source string) {
	s.mayLink(r)
	s.mayTag(r)
	s.add(sdk.Block{Kind: sdk.BlockHeading, Range: r, Level: level, Title: source})
}

func (s *scanner) heading(l line) bool {
	level, title := atxHeading(l.rest)
	if level == 0 {
		level, title = htmlHeading(l.rest)
	}
	if level == 0 || s.nested(l) {
		return false
	}
	s.endParagraph()
	s.addHeading(l.Range, level, title)
	return true
}

// underlined makes a heading of the open paragraph if l underlines it.
func (s *scanner) underlined(l line) bool {
	p, level := s.paragraph, underline(l.rest)
	if level == 0 || p.lines == 0 || p.lines > maxUnderlined || !p.plain || s.nested(l) || l.rest == "-" {
		return false
	}
	s.paragraph.lines = 0
	s.addHeading(sdk.Range{Start: p.start, End: l.End}, level, s.text[p.start:p.last.End])
	return true
}

// definition reads a line such as `[label]: target "title"`.
func (s *scanner) definition(l line) bool {
	if l.rest[0] != '[' || strings.HasPrefix(l.rest, "[^") {
		return false
	}
	label, rest, _ := strings.Cut(l.rest[1:], "]")
	rest, ok := strings.CutPrefix(rest, ":")
	target, rest := destination(strings.TrimLeft(rest, " \t"))
	if !ok || target == "" || len(label) > maxLabel || skipTitle(rest) != "" {
		return false
	}
	if label = foldLabel(label); s.definitions[label] == "" && len(s.definitions) < maxBlocks {
		s.definitions[label] = target
	}
	return true
}
