package numfmt

import (
	"strings"
	"unicode/utf8"
)

// longestCode is Excel's own limit. Any more of a code is ignored.
const longestCode = 255

// keywords are the codes of several characters that are not a run of one letter.
var keywords = []string{"general", "am/pm", "e+", "e-"}

// Parse accepts any code. The argument from1904 says that the workbook counts days from that year, and not from 1900.
func Parse(code string, from1904 bool) *Format {
	f := &Format{sections: make([]section, 1), from1904: from1904}
	code = code[:min(len(code), longestCode)]
	for code != "" {
		if code[0] == ';' {
			f.sections = append(f.sections, section{})
			code = code[1:]
			continue
		}
		s := &f.sections[len(f.sections)-1]
		t, rest := s.readToken(code)
		s.tokens = append(s.tokens, t)
		code = rest
	}
	return f
}

// readToken returns the first token of a code, and what follows it. It notes in the section if that is for a date.
func (s *section) readToken(code string) (t token, rest string) {
	for _, keyword := range keywords {
		if len(code) >= len(keyword) && strings.EqualFold(code[:len(keyword)], keyword) {
			return token{code: keyword}, code[len(keyword):]
		}
	}
	character, rest := cutCharacter(code)
	lower := strings.ToLower(character)
	switch {
	case lower == `"`:
		t.text, rest, _ = strings.Cut(rest, `"`)
	case lower == `\`:
		t.text, rest = cutCharacter(rest)
	case lower == "_" || lower == "*":
		// These pad the cell by the width of the next character, or with copies of it.
		_, rest = cutCharacter(rest)
	case lower == "[":
		inside, after, _ := strings.Cut(rest, "]")
		return s.readBracket(inside), after
	case strings.ContainsAny(lower, "ymdhs"):
		rest = strings.TrimLeft(rest, lower+strings.ToUpper(lower))
		t.code = strings.ToLower(code[:len(code)-len(rest)])
		s.isDate = true
	case strings.ContainsAny(lower, "0#?.,%/@"):
		t.code = lower
	default:
		t.text = character
	}
	return t, rest
}

func cutCharacter(text string) (first, rest string) {
	_, width := utf8.DecodeRuneInString(text)
	return text[:width], text[width:]
}

// readBracket reads a currency such as [$€-407], a condition such as [>=1000], or elapsed time such as [hh], whose
// code becomes "[h". It ignores a colour.
func (s *section) readBracket(inside string) (t token) {
	lower := strings.ToLower(inside)
	switch {
	case inside == "":
	case inside[0] == '$':
		t.text, _, _ = strings.Cut(inside[1:], "-")
	case strings.ContainsAny(inside[:1], "<>="):
		s.condition = inside
	case strings.ContainsAny(lower[:1], "hms") && strings.Trim(lower, lower[:1]) == "":
		t.code = "[" + lower[:1]
		s.isDate = true
	}
	return t
}
