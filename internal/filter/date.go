package filter

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

const day = 24 * time.Hour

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

func (p period) contains(t time.Time) bool { return p.compare(t) == 0 }

// dateLayout is a way to write a date, which then covers some months or a length of time.
type dateLayout struct {
	layout string
	months int
	length time.Duration
}

// numericLayouts are tried in order, so a date such as 1/2/2025 is read with the month first.
var numericLayouts = []dateLayout{
	{layout: "2006-1-2", length: day},
	{layout: time.RFC3339, length: time.Second},
	{layout: "2006", months: 12},
	{layout: "2006-01", months: 1},
	{layout: "20060102", length: day},
	{layout: "2006/1/2", length: day},
	{layout: "1/2/2006", length: day},
	{layout: "2/1/2006", length: day},
	{layout: "2.1.2006", length: day},
	{layout: "2006-01-02T15:04:05", length: time.Second},
	{layout: "2006-01-02T15:04:05Z0700", length: time.Second},
	{layout: "2006-01-02T15:04", length: time.Minute},
	{layout: "2006-01-02T15:04Z07:00", length: time.Minute},
	{layout: time.DateTime, length: time.Second},
	{layout: "2006-01-02 15:04:05Z07:00", length: time.Second},
	{layout: "2006-01-02 15:04:05 Z07:00", length: time.Second},
	{layout: "2006-01-02 15:04:05 Z0700", length: time.Second},
	{layout: "2006-01-02 15:04:05 MST", length: time.Second},
	{layout: "2006-01-02 15:04", length: time.Minute},
	{layout: "2006-01-02 15:04 Z0700", length: time.Minute},
}

// namedLayouts are for a date with its month's name, after [simplifyNamed].
var namedLayouts = []dateLayout{
	{layout: "2 Jan 2006", length: day},
	{layout: "Jan 2 2006", length: day},
	{layout: "Jan 2006", months: 1},
	{layout: "2 Jan 2006 15:04:05 Z0700", length: time.Second},
	{layout: "2 Jan 2006 15:04:05 MST", length: time.Second},
	{layout: "2 Jan 2006 15:04", length: time.Minute},
	{layout: "Jan 2 2006 15:04", length: time.Minute},
	{layout: "Jan 2 2006 3:04 PM", length: time.Minute},
}

// longestDate is the length in bytes above which a text is not tried as a date.
const longestDate = 64

var (
	fourDigits = regexp.MustCompile(`\d{4}`)
	weekday    = regexp.MustCompile(`(?i)^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b\.?`)
	ordinal    = regexp.MustCompile(`(?i)(\d)(st|nd|rd|th)\b( of\b)?`)
	monthName  = regexp.MustCompile(
		`(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?`)
)

// parseDate reads a date without a zone as UTC, so that a filter means the same
// on every machine.
func parseDate(s string) (period, bool) {
	if len(s) > longestDate || !fourDigits.MatchString(s) {
		return period{}, false
	}
	if p, ok := parseLayouts(numericLayouts, s); ok {
		return p, true
	}
	if !monthName.MatchString(s) {
		return period{}, false
	}
	return parseLayouts(namedLayouts, simplifyNamed(s))
}

func parseLayouts(layouts []dateLayout, s string) (period, bool) {
	for _, d := range layouts {
		start, err := time.ParseInLocation(d.layout, s, time.UTC)
		if err == nil {
			return period{start, start.AddDate(0, d.months, 0).Add(d.length)}, true
		}
	}
	return period{}, false
}

// simplifyNamed turns "Monday, March 31st, 2025" into "Mar 31 2025".
func simplifyNamed(s string) string {
	s = weekday.ReplaceAllString(s, "")
	s = ordinal.ReplaceAllString(s, "$1")
	s = monthName.ReplaceAllString(s, "$1")
	s = strings.ReplaceAll(s, ",", " ")
	return strings.Join(strings.Fields(s), " ")
}

// otherReading returns the day-first reading of a date such as 01/02/2025, if it can be read as two different days.
func otherReading(s string) (time.Time, bool) {
	monthFirst, err := time.Parse("1/2/2006", s)
	if err != nil {
		return time.Time{}, false
	}
	dayFirst, err := time.Parse("2/1/2006", s)
	return dayFirst, err == nil && !dayFirst.Equal(monthFirst)
}

// asWritten drops a time's zone and keeps its clock, so that it stays on the day that its author wrote.
func asWritten(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// allDates starts just after the zero time, and so leaves out the documents that have no date.
var allDates = period{time.Time{}.Add(time.Nanosecond), time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)}

// compileDates returns the period from the start of after to the end of before, or nil if both are empty.
func compileDates(after, before string) (*period, error) {
	if after == "" && before == "" {
		return nil, nil
	}
	first, err := parseBound("after", after)
	if err != nil {
		return nil, err
	}
	last, err := parseBound("before", before)
	if err != nil {
		return nil, err
	}
	if !first.start.Before(last.end) {
		return nil, fmt.Errorf("no date is both after %q and before %q; swap the two", after, before)
	}
	dates := period{first.start, last.end}
	if dates.start.Before(allDates.start) {
		dates.start = allDates.start
	}
	return &dates, nil
}

// parseBound returns whole days, since most documents have no time of day.
func parseBound(name, value string) (period, error) {
	if value == "" {
		return allDates, nil
	}
	value = strings.TrimSpace(value)
	p, ok := parseDate(value)
	if !ok {
		return period{}, fmt.Errorf("%s: %q is not a date; write 2025-03-31, 2025-03 or 2025", name, value)
	}
	if other, ambiguous := otherReading(value); ambiguous {
		return period{}, fmt.Errorf("%s: %q could be either of two days; write %s or %s",
			name, value, p.start.Format(time.DateOnly), other.Format(time.DateOnly))
	}
	if p.end.Sub(p.start) >= day {
		return p, nil
	}
	start := asWritten(p.start).Truncate(day)
	return period{start, start.Add(day)}, nil
}
