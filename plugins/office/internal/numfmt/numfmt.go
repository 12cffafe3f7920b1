// Package numfmt shows a number as a spreadsheet's format code says, in English.
package numfmt

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// BuiltIn returns the code that a workbook leaves out because it is standard. The
// short dates are shown as each reader's system likes; here that is ISO 8601.
func BuiltIn(id int) string {
	if id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58 { // East Asian dates
		id = 14
	}
	return map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)", 7: "$#,##0.00;($#,##0.00)", 8: "$#,##0.00;($#,##0.00)",
		9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
		18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm",
		37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
		41: "#,##0;(#,##0)", 42: "$#,##0;$(#,##0)", 43: "#,##0.00;(#,##0.00)", 44: "$#,##0.00;$(#,##0.00)",
		45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
	}[id]
}

// Format is a parsed code.
type Format struct {
	sections []section
	from1904 bool
}

// section is the part of a code for one sign, or for one condition.
type section struct {
	tokens    []token
	condition string
	isDate    bool
}

// token is literal text, or else a code such as "0", "%" or "mmm".
type token struct{ code, text string }

// Parse accepts any code. From1904 says that the workbook counts days from that year.
func Parse(code string, from1904 bool) *Format {
	f := &Format{sections: make([]section, 1), from1904: from1904}
	for code = code[:min(len(code), 255)]; code != ""; {
		s := &f.sections[len(f.sections)-1]
		_, width := utf8.DecodeRuneInString(code)
		first, rest := strings.ToLower(code[:width]), code[width:]
		_, next := utf8.DecodeRuneInString(rest)
		var t token
		switch {
		case first == ";":
			f.sections, code = append(f.sections, section{}), rest
			continue
		case first == `"`:
			t.text, rest, _ = strings.Cut(rest, `"`)
		case first == `\`:
			t.text, rest = rest[:next], rest[next:]
		case first == "_" || first == "*": // padding
			rest = rest[next:]
		case first == "[":
			first, rest, _ = strings.Cut(rest, "]")
			t = s.bracket(first)
		case starts(code, "general"), starts(code, "am/pm"), starts(code, "e+"), starts(code, "e-"):
			n := map[string]int{"g": 7, "a": 5, "e": 2}[first]
			t.code, rest = strings.ToLower(code[:n]), code[n:]
		case strings.ContainsAny(first, "ymdhs"):
			rest = strings.TrimLeft(rest, first+strings.ToUpper(first))
			t.code, s.isDate = strings.ToLower(code[:len(code)-len(rest)]), true
		case strings.ContainsAny(first, "0#?.,%/@"):
			t.code = first
		default:
			t.text = code[:width]
		}
		s.tokens, code = append(s.tokens, t), rest
	}
	return f
}

func starts(code, word string) bool {
	return len(code) >= len(word) && strings.EqualFold(code[:len(word)], word)
}

// bracket reads a currency, a condition or elapsed time, and ignores a colour.
func (s *section) bracket(inside string) (t token) {
	switch lower := strings.ToLower(inside); {
	case inside == "":
	case inside[0] == '$':
		t.text, _, _ = strings.Cut(inside[1:], "-")
	case strings.ContainsAny(inside[:1], "<>="):
		s.condition = inside
	case strings.ContainsAny(lower[:1], "hms") && strings.Trim(lower, lower[:1]) == "":
		t.code, s.isDate = "["+lower[:1], true
	}
	return t
}

func (s section) admits(x float64) bool {
	operand := strings.TrimLeft(s.condition, "<>=")
	limit, _ := strconv.ParseFloat(operand, 64)
	has := func(sign string) bool { return strings.Contains(s.condition, sign) }
	return s.condition == "" || x < limit && has("<") || x > limit && has(">") || x == limit && has("=")
}

// Show returns x as the cell shows it.
func (f *Format) Show(x float64) string {
	s, signed := f.sections[0], true
	switch {
	case s.condition != "":
		for i := 1; i < len(f.sections) && !s.admits(x); i++ {
			s = f.sections[i]
		}
	case x < 0 && len(f.sections) > 1 && f.sections[1].has("0#?general"):
		s, signed = f.sections[1], false
	case x == 0 && len(f.sections) > 2:
		s = f.sections[2]
	}
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0) || len(s.tokens) == 0 || s.has("@") || s.isDate && (x < 0 || x > 2958465):
		return General(x)
	case s.isDate:
		return s.date(x, f.from1904)
	}
	text := s.number(math.Abs(x))
	if signed && x < 0 && strings.ContainsAny(text, "123456789") {
		return "-" + text
	}
	return text
}

// has reports whether the section has any of the given codes.
func (s section) has(codes string) bool {
	for _, t := range s.tokens {
		if t.code != "" && strings.Contains(codes, t.code) {
			return true
		}
	}
	return false
}

// General drops the digits that come of binary arithmetic, as a spreadsheet does.
func General(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return strconv.FormatInt(int64(x), 10)
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	if size := math.Abs(x); size >= 1e21 || size < 1e-9 {
		return strconv.FormatFloat(x, 'E', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
