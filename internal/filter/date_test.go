package filter

import (
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/internal/corpus"
)

func datedOn(date string) corpus.Attributes {
	return corpus.Attributes{Metadata: map[string]any{"date": date}}
}

func TestWaysToWriteADay(t *testing.T) {
	for _, written := range []string{
		"2025-03-31", "2025-3-31", " 2025/3/31", "20250331", "3/31/2025", "31/03/2025", "31.03.2025",
		"31 March 2025", "March 31, 2025", "mar. 31 2025", "Monday, 31st of March 2025", "March 31, 2025 2:30 PM",
		"2025-03-31 14:00", "2025-03-31T23:30:00-08:00", "2025-03-31T00:30:00.5+0900", "2025-03-31 23:30:00 -0800",
		"Mon, 31 Mar 2025 23:30:00 -0800", "Mon, 31 Mar 2025 23:30:00 GMT",
	} {
		if got := DateOf(datedOn(written)).Format(time.DateOnly); got != "2025-03-31" {
			t.Errorf("a document of %q is dated %s", written, got)
		}
		f := corpus.Filter{After: written, Before: written}
		for date, want := range map[string]bool{
			"2025-03-30T23:59:59Z": false, "2025-03-31": true, "2025-03-31T23:59:59-11:00": true, "2025-04-01": false,
		} {
			if got := match(t, f, datedOn(date)); got != want {
				t.Errorf("%q on %s: got %v", written, date, got)
			}
		}
	}
}

func TestBoundsIncludeAllThatWasWritten(t *testing.T) {
	for _, c := range []struct {
		after, before, date string
		want                bool
	}{
		{"2025", "", "2025-01-01", true},
		{"2025", "", "2024-12-31", false},
		{"", "2025", "2025-12-31", true},
		{"", "Sept 2025", "2025-09-30", true},
		{"", "2025-09", "2025-10-01", false},
		{"2025-03-31", "2025-03", "2025-03-31", true},
		{"03/03/2025", "", "2025-03-03", true},
		{"", "01.02.2025", "2025-02-01", true},
		{"", "2025", "no date at all", false},
	} {
		if got := match(t, corpus.Filter{After: c.after, Before: c.before}, datedOn(c.date)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestBadBoundsNameTheFix(t *testing.T) {
	for want, f := range map[string]corpus.Filter{
		"write 2025-01-02 or 2025-02-01":       {After: "01/02/2025"},
		`before: "last week" is not a date`:    {Before: "last week"},
		`"2025-02-30" is not a date; write 20`: {After: "2025-02-30"},
		"swap":                                 {After: "2025-04", Before: "2025-03-31"},
	} {
		if _, err := Compile(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", f, err, want)
		}
	}
}

func TestDateOf(t *testing.T) {
	type fields = map[string]any
	const fileTime = "2019-12-31"
	modified := time.Date(2020, 1, 1, 1, 0, 0, 0, time.FixedZone("", 2*60*60))
	for _, c := range []struct {
		source   string
		metadata fields
		want     string
	}{
		{"2001-01-01.md", fields{"Date": "2025-03-31", "published": "2024-01-01"}, "2025-03-31"},
		{"a.md", fields{"updated": "2025-03-31", "createdAt": "2024-01-01"}, "2024-01-01"},
		{"a.md", fields{"date": "2025-03-31", "DATE": "2024-01-01"}, "2025-03-31"},
		{"a.md", fields{"date": "01/02/2025", "published": true, "UPDATED": 20250331.0}, "2025-03-31"},
		{"a.md", fields{"date": []any{nil, "soon", "[[2025-03-31]]"}}, "2025-03-31"},
		{"a.md", fields{"ms.date": "01/02/2025"}, "2025-01-02"},
		{"a.md", fields{"date": 2025.0}, "2025-01-01"},
		{"a.md", fields{"date": "0001-01-01T00:00:00Z", "due": "2025-03-31"}, fileTime},
		{"notes/2025-03-31 standup.md", fields{"date": "soon"}, "2025-03-31"},
		{"log_2025_03_31.txt", nil, "2025-03-31"},
		{"IMG_20250331_120000.jpg", nil, "2025-03-31"},
		{"20259999_20250331.md", nil, "2025-03-31"},
		{"daily/2025/03/31.md", nil, "2025-03-31"},
		{"2025/03/12 tips.md", nil, fileTime},
		{"2025-02-30.md", nil, fileTime},
		{"order-120250331.md", nil, fileTime},
		{"order-202503311.md", nil, fileTime},
		{"order-10250331.md", nil, fileTime},
		{"9fc20250331ab7e1.md", nil, fileTime},
		{"20250331-1b2c-4d3e-8f4a-5b6c7d8e9f0a.md", nil, fileTime},
		{"backup-2025-03-31/a.md", nil, fileTime},
	} {
		got := DateOf(corpus.Attributes{Source: c.source, Metadata: c.metadata, Modified: modified})
		if got.Format(time.DateOnly) != c.want {
			t.Errorf("%s with %v: got %v, want %s", c.source, c.metadata, got, c.want)
		}
	}
}
