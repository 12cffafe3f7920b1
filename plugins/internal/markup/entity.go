package markup

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// longestEntity is longer than any name that HTML has for a character.
const longestEntity = 40

// unescape makes line ends \n and, if asked to, replaces entities. Most text needs neither, and is not copied.
func (s *Scanner) unescape(text []byte, hasEntities bool) []byte {
	first := 0
	for first < len(text) && text[first] != '&' && text[first] != '\r' {
		first++
	}
	if first == len(text) {
		return text
	}
	start := len(s.unescaped)
	out := s.unescaped
	out = append(out, text[:first]...)
	for i := first; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '&' && hasEntities:
			length := 1 + bytes.IndexByte(text[i:min(i+longestEntity, len(text))], ';')
			if length == 0 || bytes.IndexByte(text[i+1:i+length], '&') >= 0 {
				out = append(out, c)
				continue
			}
			out = appendEntity(out, text[i:i+length])
			i += length - 1
		case c != '\r':
			out = append(out, c)
		case i+1 == len(text) || text[i+1] != '\n':
			out = append(out, '\n')
		}
	}
	s.unescaped = out
	return out[start:len(out):len(out)]
}

// appendEntity appends what an entity, such as &amp; or &#160;, stands for. An unknown one stands for itself.
func appendEntity(out, entity []byte) []byte {
	name := entity[1 : len(entity)-1]
	switch string(name) {
	case "amp":
		return append(out, '&')
	case "lt":
		return append(out, '<')
	case "gt":
		return append(out, '>')
	case "quot":
		return append(out, '"')
	case "apos":
		return append(out, '\'')
	}
	if digits, isNumber := bytes.CutPrefix(name, []byte("#")); isNumber {
		base := 10
		if len(digits) > 0 && digits[0] == 'x' {
			base = 16
			digits = digits[1:]
		}
		const unicodeBits = 21
		code, err := strconv.ParseUint(string(digits), base, unicodeBits)
		if err != nil {
			return append(out, entity...)
		}
		return utf8.AppendRune(out, rune(code))
	}
	// HTML also reads a known name at the start of an unknown one, and would make "¬ice;" of &notice;.
	character := html.UnescapeString(string(entity))
	if utf8.RuneCountInString(character) > 1 && character[len(character)-1] == ';' {
		return append(out, entity...)
	}
	return append(out, character...)
}
