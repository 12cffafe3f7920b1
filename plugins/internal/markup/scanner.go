package markup

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"github.com/anole/anole/plugins/internal/compose"
)

// Kind is the kind of a token.
type Kind int

// The kinds of token. An empty element, such as <a/>, gives a Start and an End.
const (
	Start Kind = iota + 1
	End
	Text
)

// Scanner reads XML a token at a time, and allocates nothing for one. It passes over comments, declarations
// and any text outside the root. Entities that a file defines stay as they are written, so that the file can
// neither grow nor reach out.
//
// The bytes that a method returns are valid until the next call of Next.
type Scanner struct {
	data  []byte
	input *parse.Input
	lexer *xml.Lexer
	err   error

	kind   Kind
	offset int
	name   []byte
	attrs  []attribute
	text   []byte
	// isEscaped is false for the text of a CDATA section.
	isEscaped bool
	// isEmpty says that the current start tag is its own end tag.
	isEmpty bool
	// open has the names of the elements that have started and not ended.
	open [][]byte
	// unescaped holds the current token's values that had entities.
	unescaped []byte
	names     map[string]string
}

type attribute struct{ prefix, name, value []byte }

// NewScanner reads UTF-8. It may change data, and copies it unless its capacity has a byte to spare.
func NewScanner(data []byte) *Scanner {
	input := parse.NewInputBytes(data)
	return &Scanner{data: data, input: input, lexer: xml.NewLexer(input), names: map[string]string{}}
}

// Next moves to the next token. It returns false at the end, or after an error.
func (s *Scanner) Next() bool {
	s.unescaped = s.unescaped[:0]
	if s.isEmpty {
		s.isEmpty = false
		return s.endElement(s.name)
	}
	for s.err == nil {
		s.offset = s.input.Offset()
		token, _ := s.lexer.Next()
		switch token {
		case xml.StartTagToken:
			return s.startElement()
		case xml.EndTagToken:
			_, name := splitName(s.lexer.Text())
			return s.endElement(name)
		case xml.TextToken, xml.CDATAToken:
			if len(s.open) > 0 {
				s.kind = Text
				s.text = s.lexer.Text()
				s.isEscaped = token == xml.TextToken
				return true
			}
		case xml.StartTagPIToken:
			s.skipInstruction()
		case xml.ErrorToken:
			return s.endInput()
		}
	}
	return false
}

func (s *Scanner) startElement() bool {
	_, s.name = splitName(s.lexer.Text())
	if len(s.name) == 0 {
		return s.fail("a < starts no element")
	}
	if len(s.open)+1 >= compose.MaxDepth {
		s.err = compose.ErrTooDeep
		return false
	}
	s.kind = Start
	s.open = append(s.open, s.name)
	s.attrs = s.attrs[:0]
	for {
		token, _ := s.lexer.Next()
		if token != xml.AttributeToken {
			s.isEmpty = token == xml.StartTagCloseVoidToken
			return token != xml.ErrorToken || s.endInput()
		}
		value := s.lexer.AttrVal()
		if len(value) < 2 || value[0] != '"' && value[0] != '\'' {
			return s.fail("an attribute of <%s> has no value in quotes", s.name)
		}
		prefix, name := splitName(s.lexer.Text())
		if string(prefix) != "xmlns" && string(name) != "xmlns" {
			s.attrs = append(s.attrs, attribute{prefix, name, value[1 : len(value)-1]})
		}
	}
}

func (s *Scanner) endElement(name []byte) bool {
	last := len(s.open) - 1
	if last < 0 || string(s.open[last]) != string(name) {
		return s.fail("</%s> closes nothing", name)
	}
	s.kind = End
	s.name = name
	s.open = s.open[:last]
	return true
}

// skipInstruction moves to the ?> of a processing instruction, whose body the lexer would take for attributes.
func (s *Scanner) skipInstruction() {
	length := bytes.Index(s.data[s.input.Offset():], []byte("?>"))
	if length < 0 {
		s.fail("a <? is not closed")
		return
	}
	s.input.Move(length)
}

func (s *Scanner) endInput() bool {
	switch {
	case !errors.Is(s.lexer.Err(), io.EOF):
		return s.fail("it has a zero byte")
	case len(s.open) > 0:
		return s.fail("<%s> is not closed", s.open[len(s.open)-1])
	}
	return false
}

func (s *Scanner) fail(format string, args ...any) bool {
	line := 1 + bytes.Count(s.data[:s.offset], []byte("\n"))
	s.err = fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
	return false
}

func splitName(name []byte) (prefix, local []byte) {
	for i, c := range name {
		if c == ':' {
			return name[:i], name[i+1:]
		}
	}
	return nil, name
}

// Err returns the reason why Next stopped before the end, or nil.
func (s *Scanner) Err() error { return s.err }

// Kind returns the kind of the current token.
func (s *Scanner) Kind() Kind { return s.kind }

// Offset returns where the current token starts.
func (s *Scanner) Offset() int { return s.offset }

// Name returns the local name of the element that starts or ends.
func (s *Scanner) Name() []byte { return s.name }

// Text returns the current text. An element's text may come in several tokens.
func (s *Scanner) Text() []byte { return s.unescape(s.text, s.isEscaped) }

// Attr returns an attribute of the element that starts, or nil. Of two with one local name it takes the one
// with a prefix, as r:id is wanted where there is an id too.
func (s *Scanner) Attr(name string) []byte {
	var value []byte
	for i := range s.attrs {
		a := &s.attrs[i]
		if string(a.name) == name && (len(value) == 0 || a.prefix != nil) {
			value = a.value
		}
	}
	return s.unescape(value, true)
}

// Attrs yields the local names and the values of the attributes of the element that starts.
func (s *Scanner) Attrs(yield func(name, value []byte) bool) {
	for _, a := range s.attrs {
		if !yield(a.name, s.unescape(a.value, true)) {
			return
		}
	}
}

// Depth counts the open elements. One that starts is open, and one that ends is not.
func (s *Scanner) Depth() int { return len(s.open) }

// NextWithin is Next, except that it returns false at the end tag of the element whose start had that Depth.
func (s *Scanner) NextWithin(depth int) bool { return s.Next() && len(s.open) >= depth }

// NextStart moves to the next start tag within the element whose start had that Depth, and reports whether there was
// one. With a depth of zero it looks through the rest of the file.
func (s *Scanner) NextStart(depth int) bool {
	for s.NextWithin(depth) {
		if s.kind == Start {
			return true
		}
	}
	return false
}

// Skip moves from an element's start to its end.
func (s *Scanner) Skip() {
	depth := s.Depth()
	for s.NextWithin(depth) {
		continue
	}
}

// AppendContent moves from an element's start to its end, and appends all the text between them.
func (s *Scanner) AppendContent(text []byte) []byte {
	depth := s.Depth()
	for s.NextWithin(depth) {
		if s.kind == Text {
			text = append(text, s.Text()...)
		}
	}
	return text
}

// Peek returns the next element of a name, or nil, without moving on to it. It is for what a format puts at the
// end of a long file though a reader needs it first.
func (s *Scanner) Peek(name string) *Node {
	for at := s.offset; ; at += len(name) {
		distance := bytes.Index(s.data[at:], []byte(name))
		if distance < 0 {
			return nil
		}
		at += distance
		// A prefix may stand between the < and the name.
		const longestPrefix = 32
		before := s.data[max(at-longestPrefix, 0):at]
		opening := bytes.LastIndexAny(before, "<>/ ")
		if opening < 0 || before[opening] != '<' {
			continue
		}
		ahead := NewScanner(s.data[at-len(before)+opening:])
		if ahead.Next() && ahead.Kind() == Start && string(ahead.Name()) == name {
			return ahead.Node()
		}
	}
}
