package numfmt

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// millisecondsIn has the units in which a code such as [h] counts elapsed time.
var millisecondsIn = map[byte]int64{'h': 3600e3, 'm': 60e3, 's': 1e3}

// layouts gives package time's layout for each code that has one.
var layouts = map[string]string{
	"y": "06", "yy": "06", "yyy": "2006", "yyyy": "2006", "m": "1", "mm": "01", "mmm": "Jan", "mmmm": "January",
	"d": "2", "dd": "02", "ddd": "Mon", "dddd": "Monday", "s": "5", "ss": "05", "am/pm": "PM",
}

// epochOf returns the date from which a count of days starts.
func epochOf(days float64, from1904 bool) time.Time {
	// Spreadsheets count a 29 February 1900 that never was, so the days before it start from a later date.
	const falseLeapDay = 60
	switch {
	case from1904:
		return time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case days < falseLeapDay:
		return time.Date(1899, 12, 31, 0, 0, 0, 0, time.UTC)
	}
	return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
}

// date shows a count of days, whose fraction is the time of day.
func (s section) date(days float64, from1904 bool) string {
	milliseconds := int64(math.Round(days * 86400e3))
	if !s.has("0") {
		// No fraction of a second is shown, so the time is rounded to a whole one.
		milliseconds = (milliseconds + 500) / 1000 * 1000
	}
	moment := time.UnixMilli(epochOf(days, from1904).UnixMilli() + milliseconds).UTC()
	decimals := fmt.Sprintf("%03d", milliseconds%1000)

	var out strings.Builder
	for i, t := range s.tokens {
		code := t.code[:min(len(t.code), len("am/pm"))]
		switch {
		case code == "":
			out.WriteString(t.text)
		case code[0] == '[':
			fmt.Fprint(&out, milliseconds/millisecondsIn[code[1]])
		case code[0] == 'h' && slices.Contains(s.tokens, token{code: "am/pm"}):
			fmt.Fprintf(&out, "%0*d", min(len(code), 2), (moment.Hour()+11)%12+1)
		case code[0] == 'h':
			fmt.Fprintf(&out, "%0*d", min(len(code), 2), moment.Hour())
		case code[0] == 'm' && len(code) <= 2 && s.isMinute(i):
			fmt.Fprintf(&out, "%0*d", len(code), moment.Minute())
		case code == "0" && decimals != "":
			out.WriteString(decimals[:1])
			decimals = decimals[1:]
		case layouts[code] != "":
			out.WriteString(moment.Format(layouts[code]))
		case strings.ContainsAny(code[:1], "ymd"):
			out.WriteString(moment.Format(layouts[code[:4]]))
		default:
			out.WriteString(code)
		}
	}
	return strings.TrimSpace(out.String())
}

// isMinute tells a minute from a month: it follows hours, or comes before seconds.
func (s section) isMinute(at int) bool {
	nearest := func(step int) byte {
		for i := at + step; i >= 0 && i < len(s.tokens); i += step {
			code := strings.TrimPrefix(s.tokens[i].code, "[")
			if code != "" && strings.ContainsAny(code[:1], "ymdhs") {
				return code[0]
			}
		}
		return 0
	}
	return nearest(-1) == 'h' || nearest(1) == 's'
}
