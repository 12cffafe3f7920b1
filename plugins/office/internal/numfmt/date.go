package numfmt

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

var layouts = map[string]string{
	"y": "06", "yy": "06", "yyy": "2006", "yyyy": "2006", "m": "1", "mm": "01", "mmm": "Jan", "mmmm": "January",
	"d": "2", "dd": "02", "ddd": "Mon", "dddd": "Monday", "s": "5", "ss": "05", "am/pm": "PM",
}

// date shows a count of days.
func (s section) date(days float64, from1904 bool) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = epoch.AddDate(0, 0, 1462)
	} else if days < 60 { // spreadsheets count a 29 February 1900
		epoch = epoch.AddDate(0, 0, 1)
	}
	milliseconds := int64(math.Round(days * 86400e3))
	if !s.has("0") {
		milliseconds = (milliseconds + 500) / 1000 * 1000
	}
	moment := time.UnixMilli(epoch.UnixMilli() + milliseconds).UTC()
	var out strings.Builder
	parts := fmt.Sprintf("%03d", milliseconds%1000)
	for i, t := range s.tokens {
		switch code := t.code[:min(len(t.code), 5)]; {
		case code == "":
			out.WriteString(t.text)
		case code[0] == '[':
			fmt.Fprint(&out, milliseconds/map[byte]int64{'h': 3600e3, 'm': 60e3, 's': 1e3}[code[1]])
		case code[0] == 'h' && slices.Contains(s.tokens, token{code: "am/pm"}):
			fmt.Fprintf(&out, "%0*d", min(len(code), 2), (moment.Hour()+11)%12+1)
		case code[0] == 'h':
			fmt.Fprintf(&out, "%0*d", min(len(code), 2), moment.Hour())
		case code[0] == 'm' && len(code) <= 2 && s.isMinute(i):
			fmt.Fprintf(&out, "%0*d", len(code), moment.Minute())
		case code == "0" && parts != "":
			out.WriteString(parts[:1])
			parts = parts[1:]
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
			if code := strings.TrimPrefix(s.tokens[i].code, "["); code != "" && strings.ContainsAny(code[:1], "ymdhs") {
				return code[0]
			}
		}
		return 0
	}
	return nearest(-1) == 'h' || nearest(1) == 's'
}
