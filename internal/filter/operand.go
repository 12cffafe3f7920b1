package filter

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// operand is the right side of a condition, in every type that it can be read as.
type operand struct {
	text             string
	number           float64
	date             period
	isNumber, isDate bool
}

func parseOperand(s string) operand {
	o := operand{text: strings.ToLower(s)}
	o.number, o.isNumber = parseNumber(s)
	o.date, o.isDate = parseDate(s)
	return o
}

// compare orders a scalar value against the operand. It reports false if the
// two are of different types: "unknown" is neither above nor below 5.
func (o operand) compare(value any) (int, bool) {
	var text string
	switch v := value.(type) {
	case time.Time:
		return o.date.compare(v), o.isDate
	case float64:
		if o.isNumber {
			return cmp.Compare(v, o.number), true
		}
		return 0, false
	case string:
		text = v
	default:
		text = fmt.Sprint(v)
	}
	if o.isNumber {
		// Long identifiers differ in digits that a float64 does not hold.
		if a, err := strconv.ParseInt(text, 10, 64); err == nil {
			if b, err := strconv.ParseInt(o.text, 10, 64); err == nil {
				return cmp.Compare(a, b), true
			}
		}
		if n, ok := parseNumber(text); ok {
			return cmp.Compare(n, o.number), true
		}
	}
	if o.isDate {
		if p, ok := parseDate(text); ok {
			return o.date.compare(p.start), true
		}
	}
	return strings.Compare(strings.ToLower(text), o.text), !o.isNumber && !o.isDate
}

// parseNumber takes decimals only: 12e34 is more likely a hash than a number.
func parseNumber(s string) (float64, bool) {
	if strings.Trim(s, "+-.0123456789") != "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(s, 64)
	return n, err == nil && !math.IsInf(n, 0)
}

// period is the time that a written date covers, so that <=2025-03-31 includes
// the whole of that day. The end is not part of it.
type period struct{ start, end time.Time }

func (p period) compare(t time.Time) int {
	switch {
	case t.Before(p.start):
		return -1
	case t.Before(p.end):
		return 0
	}
	return 1
}

var dateLayouts = [...]struct {
	layout string
	months int
	length time.Duration
}{
	{layout: time.DateOnly, length: 24 * time.Hour},
	{layout: time.RFC3339, length: time.Second},
	{layout: "2006-01-02T15:04:05", length: time.Second},
	{layout: time.DateTime, length: time.Second},
	{layout: "2006-01-02T15:04", length: time.Minute},
	{layout: "2006-01-02 15:04", length: time.Minute},
	{layout: "2006/1/2", length: 24 * time.Hour},
	{layout: "1/2/2006", length: 24 * time.Hour},
	{layout: "2006-01", months: 1},
	{layout: "2006", months: 12},
}

// parseDate reads a date without a zone as UTC, so that a filter means the same
// on every machine.
func parseDate(s string) (period, bool) {
	if s == "" || s[0] < '0' || s[0] > '9' {
		return period{}, false
	}
	for _, d := range dateLayouts {
		if t, err := time.Parse(d.layout, s); err == nil {
			return period{t, t.AddDate(0, d.months, 0).Add(d.length)}, true
		}
	}
	return period{}, false
}
