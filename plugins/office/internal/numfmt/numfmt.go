// Package numfmt shows a number as a spreadsheet's format code says, in English. For example, 1234.5 under the code
// "#,##0.00" is "1,234.50", and 45352 under "yyyy-mm-dd" is "2024-03-01". Begin with [Parse] and [Format.Show].
package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	shortDateID = 14
	// lastDay is 31 December 9999, the latest date that a spreadsheet shows.
	lastDay = 2958465
)

// builtIn has the standard codes by their ids. A spreadsheet shows the short dates in the style of each reader's
// system, and here they are ISO 8601.
var builtIn = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00",
	5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)", 7: "$#,##0.00;($#,##0.00)", 8: "$#,##0.00;($#,##0.00)",
	9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
	shortDateID: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
	18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm",
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	41: "#,##0;(#,##0)", 42: "$#,##0;$(#,##0)", 43: "#,##0.00;(#,##0.00)", 44: "$#,##0.00;$(#,##0.00)",
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
}

// BuiltIn returns the code that a workbook leaves out because it is standard, or "" for an unknown id.
func BuiltIn(id int) string {
	isEastAsianDate := id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58
	if isEastAsianDate {
		return builtIn[shortDateID]
	}
	return builtIn[id]
}

// Format is a parsed code.
type Format struct {
	sections []section
	from1904 bool
}

// A section is the part of a code between semicolons. In "0;(0);-" the sections are for positive numbers, negative
// numbers and zero. A section may instead start with a condition, such as [>=1000].
type section struct {
	tokens    []token
	condition string
	isDate    bool
}

// A token is either literal text, or a code in lower case, such as "0", "%" or "mmm".
type token struct{ code, text string }

// Show returns x as the cell shows it.
func (f *Format) Show(x float64) string {
	s, showsSign := f.sectionFor(x)
	isFinite := !math.IsNaN(x) && !math.IsInf(x, 0)
	isBadDate := s.isDate && (x < 0 || x > lastDay)
	if !isFinite || isBadDate || len(s.tokens) == 0 || s.has("@") {
		return General(x)
	}
	if s.isDate {
		return s.date(x, f.from1904)
	}
	text := s.number(math.Abs(x))
	// A number that rounds to zero has no sign.
	if x < 0 && !showsSign && strings.ContainsAny(text, "123456789") {
		return "-" + text
	}
	return text
}

// sectionFor returns the section that applies to x, and whether that has its own way to show a negative sign.
func (f *Format) sectionFor(x float64) (s section, showsSign bool) {
	s = f.sections[0]
	switch {
	case s.condition != "":
		for i := 1; i < len(f.sections) && !s.admits(x); i++ {
			s = f.sections[i]
		}
	case x < 0 && len(f.sections) > 1 && f.sections[1].has("0#?general"):
		return f.sections[1], true
	case x == 0 && len(f.sections) > 2:
		s = f.sections[2]
	}
	return s, false
}

// admits reports whether x meets the section's condition, if it has one.
func (s section) admits(x float64) bool {
	operand := strings.TrimLeft(s.condition, "<>=")
	limit, _ := strconv.ParseFloat(operand, 64)
	has := func(sign string) bool { return strings.Contains(s.condition, sign) }
	return s.condition == "" || x < limit && has("<") || x > limit && has(">") || x == limit && has("=")
}

// has reports whether the code of any of the section's tokens is a part of codes.
func (s section) has(codes string) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return t.code != "" && strings.Contains(codes, t.code) })
}

// General shows a number that has no format. Like a spreadsheet, it rounds to 15 digits, so that 0.1 + 0.2 is 0.3.
func General(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return strconv.FormatInt(int64(x), 10)
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	if math.Abs(x) >= 1e21 || math.Abs(x) < 1e-9 {
		return strconv.FormatFloat(x, 'E', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
