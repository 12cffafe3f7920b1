package page

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxHeaderBytes is the most bytes of a table's start that are repeated in each piece.
const maxHeaderBytes = 16 << 10

// openElement is an element that a cut would have to open again.
type openElement struct {
	name atom.Atom
	// start and end are those of its start tag. A table's end moves on to the end of its header.
	start, end int
	// items counts a list's items.
	items int
	// isInHeader says that the end of a table's header has not been seen yet, and hasNames that the header has a <th>.
	isInHeader, hasNames bool
	// firstRow and rowStart are the offsets of a table's first row and of its latest row.
	firstRow, rowStart int
	// spannedRows is how many more rows a cell of the table covers.
	spannedRows int
}

// A splitter follows a page's tags, without building a tree, to know where the page can be cut.
type splitter struct {
	text string
	open []openElement
}

// pieces cuts a page into pages of about a size. Each opens the elements that the cut was in, and repeats
// the header of a table, so that it reads as that part of the whole would.
func pieces(text string, size int) iter.Seq[string] {
	return func(yield func(string) bool) {
		s := splitter{text: text}
		tokens := html.NewTokenizer(strings.NewReader(text))
		prefix := ""
		start := 0
		for at := 0; tokens.Next() != html.ErrorToken; {
			end := at + len(tokens.Raw())
			tag := text[at:end]
			name, _ := tokens.TagName()
			element := atom.Lookup(name)
			switch {
			case name == nil:
			case strings.HasPrefix(tag, "</"):
				s.close(element)
			default:
				s.closeImplied(element)
				if at-start >= size*s.cutPenalty(element) {
					if !yield(prefix + text[start:at]) {
						return
					}
					prefix = s.reopen()
					start = at
				}
				s.start(element, at, end, tokens)
			}
			at = end
		}
		yield(prefix + text[start:])
	}
}

// innermost returns the position of an open element, or -1. It does not look beyond the innermost table.
func (s *splitter) innermost(names ...atom.Atom) int {
	for i, e := range slices.Backward(s.open) {
		if slices.Contains(names, e.name) {
			return i
		}
		if e.name == atom.Table {
			break
		}
	}
	return -1
}

func (s *splitter) close(name atom.Atom) {
	if name == atom.Tr {
		s.closeImplied(name)
		return
	}
	i := s.innermost(name)
	if i >= 0 {
		s.open = s.open[:i]
	}
}

// closeImplied ends the cell or the item that a start tag ends.
func (s *splitter) closeImplied(name atom.Atom) {
	parent := -1
	switch name {
	case atom.Tr, atom.Td, atom.Th:
		parent = s.innermost(atom.Table)
	case atom.Li:
		parent = s.innermost(atom.Ul, atom.Ol)
	}
	if parent >= 0 {
		s.open = s.open[:parent+1]
	}
}

// cutPenalty returns how many times the usual size a piece must reach before it is cut at a start tag.
// The worse the place is for a cut, the higher it is.
func (s *splitter) cutPenalty(name atom.Atom) int {
	table := s.innermost(atom.Table)
	switch {
	case !isBlock(name) || name == atom.Td || name == atom.Th:
		return 4
	case table >= 0 && (name != atom.Tr || s.open[table].isInHeader || s.open[table].spannedRows > 0):
		return 2
	case s.innermost(atom.Li, atom.Pre) >= 0:
		return 2
	}
	return 1
}

func (s *splitter) start(name atom.Atom, start, end int, tokens *html.Tokenizer) {
	if len(s.open) > 0 {
		s.open[len(s.open)-1].noteChild(name, start, tokens)
	}
	switch name {
	case atom.Div, atom.Section, atom.Article, atom.Main, atom.Table, atom.Td, atom.Ul, atom.Ol, atom.Li, atom.Pre,
		atom.Del, atom.S, atom.Strike, atom.Template, atom.Select, atom.Svg, atom.Noscript, atom.Dialog:
		// The parser refuses a page that is any deeper.
		const maxDepth = 512
		isSelfClosed := name == atom.Svg && strings.HasSuffix(s.text[start:end], "/>")
		if len(s.open) < maxDepth && !isSelfClosed {
			s.open = append(s.open, openElement{name: name, start: start, end: end, isInHeader: name == atom.Table})
		}
	}
}

func (e *openElement) noteChild(name atom.Atom, start int, tokens *html.Tokenizer) {
	switch name {
	case atom.Li:
		e.items++
	case atom.Tr:
		e.rowStart = start
		e.spannedRows--
	case atom.Th, atom.Td:
		for more := true; more; {
			var key, value []byte
			key, value, more = tokens.TagAttr()
			if string(key) == "rowspan" {
				rows, _ := strconv.Atoi(string(value))
				e.spannedRows = max(e.spannedRows, rows-1)
			}
		}
		e.noteCell(name)
	}
}

// noteCell finds the end of a table's header, which is its first row and any rows of <th> that follow.
func (e *openElement) noteCell(name atom.Atom) {
	if !e.isInHeader {
		return
	}
	e.firstRow = cmp.Or(e.firstRow, e.rowStart)
	if name == atom.Th {
		e.hasNames = true
		return
	}
	if e.rowStart > e.firstRow {
		e.isInHeader = false
		if e.hasNames && e.rowStart-e.start <= maxHeaderBytes {
			e.end = e.rowStart
		}
	}
}

// reopen returns the start tags of the open elements.
func (s *splitter) reopen() string {
	var tags strings.Builder
	for _, e := range s.open {
		if e.name == atom.Ol {
			tags.WriteString(continueList(s.text[e.start:e.end], e.items))
		} else {
			tags.WriteString(s.text[e.start:e.end])
		}
	}
	return tags.String()
}

// continueList returns the start tag of the rest of a numbered list.
func continueList(tag string, items int) string {
	tokens := html.NewTokenizer(strings.NewReader(tag))
	tokens.Next()
	first := firstNumber(&html.Node{Attr: tokens.Token().Attr})
	// Of two attributes with one name, the first counts.
	return "<ol start=" + strconv.Itoa(first+items) + " " + tag[len("<ol"):]
}
