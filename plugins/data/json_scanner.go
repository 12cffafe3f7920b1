package data

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/compose"
)

// jsonScanner moves through JSON as people write it, with comments and trailing commas. The standard decoder
// gives no lines, and its tokens are too slow in Wasm for a large file.
type jsonScanner struct {
	text     string
	at, line int
	depth    int
	// onComment may be nil.
	onComment func(text string, line int)
	// After an error the scanner is at the end of the text.
	err error
}

func (s *jsonScanner) stop(err error) {
	if s.err == nil {
		s.err = err
	}
	s.at = len(s.text)
}

func (s *jsonScanner) expected(what string) {
	s.stop(fmt.Errorf("line %d: expected %s", s.line, what))
}

// peek passes over white space and comments, and returns the next byte, or 0 at the end.
func (s *jsonScanner) peek() byte {
	text := s.text
	for at := s.at; at < len(text); at++ {
		c := text[at]
		switch c {
		case ' ', '\t':
		case '\n':
			s.line++
		case '/':
			s.at = at
			s.comment()
			at = s.at - 1
		default:
			s.at = at
			return c
		}
	}
	s.at = len(text)
	return 0
}

func (s *jsonScanner) comment() {
	rest := s.text[s.at:]
	var text string
	switch {
	case strings.HasPrefix(rest, "//"):
		text, _, _ = strings.Cut(rest, "\n")
	case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
		text = rest[:strings.Index(rest[2:], "*/")+4]
	default:
		s.expected("a value or a whole comment")
		return
	}
	if s.onComment != nil {
		s.onComment(text, s.line)
	}
	s.at += len(text)
	s.line += strings.Count(text, "\n")
}

// members yields the key and the line of each member of the object or array that comes next, and the loop's
// body must then read or skip that member's value. Any other value has no members, and is passed over.
func (s *jsonScanner) members(yield func(key string, line int) bool) {
	closer := byte(']')
	switch s.peek() {
	case '{':
		closer = '}'
	case '[':
	default:
		s.scalar()
		return
	}
	s.at++
	s.depth++
	if s.depth > compose.MaxDepth {
		s.stop(compose.ErrTooDeep)
	}
	for s.peek() != closer && s.err == nil {
		line := s.line
		key := ""
		if closer == '}' {
			key = s.key()
		}
		if s.err != nil || !yield(key, line) {
			return
		}
		switch s.peek() {
		case ',':
			s.at++
		case closer:
		default:
			s.expected("a comma or " + string(closer))
		}
	}
	s.at = min(s.at+1, len(s.text))
	s.depth--
}

func (s *jsonScanner) key() string {
	if s.peek() != '"' {
		s.expected("a key in double quotes")
		return ""
	}
	key := s.quoted()
	if s.peek() != ':' {
		s.expected("a colon")
		return ""
	}
	s.at++
	return key
}

func (s *jsonScanner) skip() {
	for range s.members {
		s.skip()
	}
}

// scalar returns a string's text, and any other scalar as it is written.
func (s *jsonScanner) scalar() string {
	if s.peek() == '"' {
		return s.quoted()
	}
	rest := s.text[s.at:]
	length := 0
	for length < len(rest) && isInWord(rest[length]) {
		length++
	}
	word := rest[:length]
	s.at += length
	switch word {
	case "true", "false", "null", "NaN", "Infinity", "-Infinity": // Python writes the last three.
	default:
		if !isNumber(word) {
			s.expected("a value")
		}
	}
	return word
}

func isInWord(c byte) bool {
	return chars.IsAlphanumeric(c) || c == '.' || c == '-' || c == '+'
}

func (s *jsonScanner) quoted() string {
	rest := s.text[s.at+1:]
	isEscaped := false
	for i := 0; i < len(rest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			isEscaped = true
			i++
		case '"':
			s.at += i + 2
			if isEscaped {
				return s.unescape(rest[:i])
			}
			return rest[:i]
		}
	}
	s.expected("a closing quote")
	return ""
}

func (s *jsonScanner) unescape(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for {
		plain, rest, found := strings.Cut(text, `\`)
		out.WriteString(plain)
		if !found {
			return out.String()
		}
		simple := strings.IndexByte(`"\/nrtbf`, rest[0])
		if simple >= 0 {
			out.WriteByte("\"\\/\n\r\t\b\f"[simple])
			text = rest[1:]
			continue
		}
		text = text[len(plain):]
		r, isValid := codeUnit(text)
		if !isValid {
			s.expected("an escape after a backslash")
			return ""
		}
		text = text[len(`\u0000`):]
		if utf16.IsSurrogate(r) {
			low, _ := codeUnit(text)
			r = utf16.DecodeRune(r, low)
			if r != utf8.RuneError {
				text = text[len(`\u0000`):]
			}
		}
		out.WriteRune(r)
	}
}

// codeUnit reads an escape such as \u00e9 at the start of a text.
func codeUnit(text string) (unit rune, isValid bool) {
	if len(text) < len(`\u0000`) || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	code, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(code), err == nil
}
