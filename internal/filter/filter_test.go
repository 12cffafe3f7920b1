package filter

import (
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/internal/corpus"
)

func match(t *testing.T, f corpus.Filter, a corpus.Attributes) bool {
	t.Helper()
	m, err := Compile(f)
	if err != nil {
		t.Fatal(err)
	}
	return m.Match(a)
}

func TestSource(t *testing.T) {
	for _, c := range []struct {
		pattern, source string
		want            bool
	}{
		{"", "a.md", true},
		{".", "docs/a.md", true},
		{"*.md", "docs/deep/a.md", true},
		{"a.md", "docs/a.md", true},
		{"./a.md", "docs/a.md", false},
		{"docs/*.md", "docs/deep/a.md", false},
		{"docs/**/*.{md,txt}", "docs/deep/a.txt", true},
		{"docs", "docs/deep/a.md", true},
		{"./docs/", "docs/a.md", true},
		{"docs", "docs2/a.md", false},
		{"/srv/docs", "/srv/docs/a.md", true},
		{"notes [old].md", "x/notes [old].md", true},
		{"app/[id]", "app/[id]/page.mdx", true},
		{"a[.md", "a[.md", true},
		{"a[.md", "a.md", false},
	} {
		if got := match(t, corpus.Filter{Source: c.pattern}, corpus.Attributes{Source: c.source}); got != c.want {
			t.Errorf("%q on %q: got %v", c.pattern, c.source, got)
		}
	}
}

func parse(s string) corpus.Condition {
	fields := strings.SplitN(s, " ", 3)
	return corpus.Condition{Key: fields[0], Op: fields[1], Value: fields[2]}
}

func TestConditions(t *testing.T) {
	a := corpus.Attributes{
		Modified: time.Date(2025, 3, 31, 14, 30, 0, 0, time.UTC),
		Metadata: map[string]any{
			"team": "Platform", "size": 10.0, "count": 7, "rank": "9", "draft": false, "empty": nil,
			"serial":  "9007199254740993",
			"tags":    []any{"ops", "Keys"},
			"ms.date": "01/18/2024",
			"ms":      map[string]any{"date": "1999-01-01", "topic": "how-to"},
			"authors": []any{map[string]any{"name": "Ana"}, map[string]any{"name": "Bo"}},
		},
	}
	for want, conditions := range map[bool][]string{
		true: {
			"team = platform", "team != ops", "team >= a", "draft = false", "absent != x",
			"size >= 9", "size = 10", "count <= 7", "rank <= 10", "tags = keys", "tags != hr",
			"ms.date >= 2023-12-31", "ms.date = 2024-01", "ms.topic = how-to", "authors.name = bo",
			"modified <= 2025-03-31", "modified = 2025", "modified >= 2025-03-31T16:30:00+02:00",
		},
		false: {
			"team = plat", "team >= 5", "team >= 2020-01-01", "size <= 9", "size >= a", "rank >= 10", "tags != ops",
			"absent = x", "absent <= 1", "empty = x", "ms = x", "serial = 9007199254740992",
			"ms.date = 1999-01-01", "modified >= 2025-04-01", "modified != 2025-03-31",
		},
	} {
		for _, c := range conditions {
			if got := match(t, corpus.Filter{Conditions: []corpus.Condition{parse(c)}}, a); got != want {
				t.Errorf("%s: got %v", c, got)
			}
		}
	}
}

func TestEveryPartMustHold(t *testing.T) {
	a := corpus.Attributes{Source: "a.pdf", ContentType: "pdf", Metadata: map[string]any{"n": 5.0}}
	oneToNine := []corpus.Condition{parse("n >= 1"), parse("n <= 9")}
	f := corpus.Filter{Source: "*.pdf", ContentType: "PDF", Conditions: oneToNine}
	if !match(t, f, a) {
		t.Error("a document that fits is refused")
	}
	wrongType, tooBig := a, a
	wrongType.ContentType = "text"
	tooBig.Metadata = map[string]any{"n": 10.0}
	if match(t, f, wrongType) || match(t, f, tooBig) {
		t.Error("a document that fits in part is admitted")
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for c, want := range map[string]string{
		" = x":                  "needs a key",
		"n ~ 1":                 "use =",
		"modified >= yesterday": "not a date",
	} {
		_, err := Compile(corpus.Filter{Conditions: []corpus.Condition{parse(c)}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", c, err, want)
		}
	}
}
