package wire

import (
	"strconv"
	"strings"
	"time"
)

// scanner reads JSON as the host writes it, with no white space. In Wasm it is several times as fast as
// encoding/json, which makes a function call for every byte.
//
// At anything that it does not expect it gives up, and every later read returns a zero value. The caller then turns to
// encoding/json, so the scanner need not explain errors, nor know all of JSON.
type scanner struct {
	rest   string
	gaveUp bool
	// hasEscapes is false if there is no backslash anywhere, which spares each string the search for one.
	hasEscapes bool
}

func newScanner(line []byte) *scanner {
	text := string(line)
	return &scanner{rest: text, hasEscapes: strings.Contains(text, `\`)}
}

func (s *scanner) giveUp() {
	s.rest = ""
	s.gaveUp = true
}

// accept skips the next byte if it is c.
func (s *scanner) accept(c byte) bool {
	if s.rest == "" || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) expect(c byte) {
	if !s.accept(c) {
		s.giveUp()
	}
}

// array reads an array. It calls element once for each element, and that function must consume it.
func (s *scanner) array(element func()) { s.sequence('[', ']', element) }

// object reads an object. It calls member with the name of each member, and that function must consume the value.
func (s *scanner) object(member func(name string)) {
	s.sequence('{', '}', func() {
		name := s.text()
		s.expect(':')
		member(name)
	})
}

func (s *scanner) sequence(opening, closing byte, read func()) {
	s.expect(opening)
	if s.gaveUp || s.accept(closing) {
		return
	}
	read()
	for s.accept(',') {
		read()
	}
	s.expect(closing)
}

// text reads a string. One without escapes shares the scanner's memory.
func (s *scanner) text() string {
	literal := s.rest
	s.expect('"')
	if s.gaveUp {
		return ""
	}
	end := strings.IndexByte(s.rest, '"')
	if end < 0 {
		s.giveUp()
		return ""
	}
	text := s.rest[:end]
	if s.hasEscapes && strings.Contains(text, `\`) {
		return s.escapedText(literal)
	}
	s.rest = s.rest[end+1:]
	return text
}

// escapedText reads the string that literal starts with. The escapes that the host writes are also Go's.
func (s *scanner) escapedText(literal string) string {
	quoted, err := strconv.QuotedPrefix(literal)
	if err != nil {
		s.giveUp()
		return ""
	}
	s.rest = literal[len(quoted):]
	text, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it.
	return text
}

func (s *scanner) number() float64 {
	end := 0
	for end < len(s.rest) && s.rest[end] != ',' && s.rest[end] != '}' && s.rest[end] != ']' {
		end++
	}
	number, err := strconv.ParseFloat(s.rest[:end], 64)
	s.rest = s.rest[end:]
	if err != nil {
		s.giveUp()
	}
	return number
}

func (s *scanner) time() time.Time {
	parsed, err := time.Parse(time.RFC3339, s.text())
	if err != nil {
		s.giveUp()
	}
	return parsed
}

// values reads an object of any values.
func (s *scanner) values() map[string]any {
	values := map[string]any{}
	s.object(func(name string) { values[name] = s.value() })
	return values
}

// value reads anything, into the types that encoding/json would use.
func (s *scanner) value() any {
	if s.rest == "" {
		s.giveUp()
		return nil
	}
	switch s.rest[0] {
	case '"':
		return s.text()
	case '{':
		return s.values()
	case '[':
		list := []any{}
		s.array(func() { list = append(list, s.value()) })
		return list
	case 't':
		s.word("true")
		return true
	case 'f':
		s.word("false")
		return false
	case 'n':
		s.word("null")
		return nil
	}
	return s.number()
}

func (s *scanner) word(word string) {
	rest, found := strings.CutPrefix(s.rest, word)
	s.rest = rest
	if !found {
		s.giveUp()
	}
}
