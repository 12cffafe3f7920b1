package backendtest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/filter"
)

type fields = map[string]any

const (
	report = "a-report.md"
	diary  = "notes/2024-06-01.md"
	memo   = "notes/memo.txt"
)

// FilterFiles returns the files on which [CheckFilters] tries its filters.
func FilterFiles() []backend.Put {
	file := func(source string, metadata fields) backend.Put {
		put := File(source, "oak")
		put.Documents[0].Modified = time.Date(2023, 5, 5, 23, 30, 0, 0, time.UTC)
		put.Documents[0].Metadata = metadata
		return put
	}
	return []backend.Put{
		file(report, fields{
			"version": "1.10", "zip": "01234", "id": "12345678901234567890", "year": 2020.0, "price": 1.5,
			"tags": []any{"Project/active"}, "date": "2025-03-31T23:30:00-08:00",
		}),
		file(diary, fields{
			"version": 1.1, "zip": 1234.0, "id": "12345678901234567891", "year": "2020", "price": "10",
			"tags": []any{"projects", "#oven"}, "team": "project/active",
		}),
		file(memo, fields{"version": "1.1", "year": 2021.0, "price": -2.0, "tags": []any{"project"}}),
	}
}

func filtersAdmitTheSameDocuments(f *fixture) {
	f.begin()
	f.put(FilterFiles()...)
	CheckFilters(f.T, f.reader)
}

// CheckFilters searches a database of the [FilterFiles] under each kind of filter, by keywords and by vectors.
func CheckFilters(t *testing.T, db backend.Viewer) {
	t.Helper()
	expect := func(f corpus.Filter, want ...string) {
		t.Helper()
		for kind, q := range map[string]corpus.Query{
			"keywords": {Text: "oak", Filter: f},
			"vectors":  {Vectors: map[string][]float32{corpus.TextSpace: vectorsOf("oak")[0]}, Filter: f},
		} {
			got := search(t, db, q)
			if !slices.Equal(got, want) {
				t.Errorf("%s under %.300s: got %q, want %q", kind, fmt.Sprintf("%+v", f), got, want)
			}
		}
	}
	where := func(text string) corpus.Filter {
		c, err := filter.Parse(text)
		must(t, err)
		return corpus.Filter{Conditions: []corpus.Condition{c}}
	}
	fromJSON := func(values fields) corpus.Filter {
		conditions, err := filter.FromJSON(values)
		must(t, err)
		return corpus.Filter{Conditions: conditions}
	}

	expect(where("version=1.10"), report)
	expect(where("version=1.1"), diary, memo)
	expect(where("version!=1.10"), diary, memo)
	expect(where("zip=01234"), report)
	expect(where("zip=1234"), diary)
	expect(where("id=12345678901234567890"), report)
	expect(where("id>12345678901234567890"), diary)
	expect(where("year=2020"), report, diary)
	expect(where("price=1.5"), report)
	expect(where("price>1.50"), diary)
	expect(where("price<9"), report, memo)
	expect(where("modified<2023-05-05"))

	expect(where("tags=project"), report, memo)
	expect(where("tags=#project/active"), report)
	expect(where("tags!=project"), diary)
	expect(where("tags=oven"), diary)
	expect(where("team=project"))

	expect(corpus.Filter{After: "2025-03-31", Before: "2025-03-31"}, report)
	expect(corpus.Filter{After: "2025-04"})
	expect(corpus.Filter{After: "2024"}, report, diary)
	expect(corpus.Filter{Before: "1 June 2024"}, diary, memo)
	expect(corpus.Filter{Before: "2023-05-05"}, memo)

	expect(corpus.Filter{ExcludeSource: "notes"}, report)
	expect(corpus.Filter{ExcludeSource: "."})
	expect(corpus.Filter{Source: "notes", ExcludeSource: "*.md"}, memo)
	expect(corpus.Filter{After: "2024", ExcludeSource: "a-report.md"}, diary)

	expect(fromJSON(fields{"zip": []any{"01234", 1234.0}}), report, diary)
	expect(fromJSON(fields{"zip": fields{"$nin": []any{"01234", 1234.0}}}), memo)
	alternatives := []any{fields{"year": 2020.0, "price": 1.5}, fields{"year": fields{"$ne": 2020.0}}}
	expect(fromJSON(fields{"$or": alternatives}), report, memo)

	// The widest and the deepest filter that are allowed must not be too much for any backend.
	var days []any
	for year := 1926; year <= 2025; year++ {
		days = append(days, fmt.Sprint(year, "-04-01"))
	}
	expect(fromJSON(fields{"date": days}), report)
	deep := fields{"year": 2021.0}
	for range 6 {
		deep = fields{"$or": []any{fields{"year": 1.0}, deep}}
	}
	expect(fromJSON(deep), memo)
}
