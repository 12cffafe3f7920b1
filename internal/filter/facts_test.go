package filter

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/internal/corpus"
)

// passes runs tests on facts as an index would.
func passes(tests []Test, facts []string) bool {
	for _, test := range tests {
		found := slices.ContainsFunc(facts, func(fact string) bool {
			inRange := func(r Range) bool { return r.From <= fact && fact < r.To }
			return slices.Contains(test.Exact, fact) || slices.ContainsFunc(test.Ranges, inRange)
		})
		found = found || slices.ContainsFunc(test.Any, func(all []Test) bool { return passes(all, facts) })
		if found == test.Not {
			return false
		}
	}
	return true
}

func expectAgreement(t *testing.T, f corpus.Filter, a corpus.Attributes, facts []string) {
	t.Helper()
	m, err := Compile(f)
	if err == nil && passes(m.Tests(), facts) != m.Match(a) {
		t.Fatalf("%+v on %+v: Match says %v", f, a, m.Match(a))
	}
}

var (
	someTexts = []string{
		"", "oak", "OAK", "#oak", "oak/", "oak/red", "oak0", "oaks", "elm", "true", "é",
		"5", "05", "-5", "-5.5", "5.0", "0", "-0.0", "1.1", "1.10", "12345678901234567890", "12345678901234567891",
		"2024", "2024-03", "2024-03-31", "20240331", "31 March 2024", "3/1/2025", "1969-12-31",
		"2024-03-31T23:59:59Z", "2024-03-31T23:00:00-08:00",
		strings.Repeat("a", 255), strings.Repeat("a", 255) + "/b",
	}
	someOps = []string{"=", "!=", ">", ">=", "<", "<="}
)

func someValues() []any {
	values := []any{
		nil, true, 5.0, -5.5, 0.0, 1.1, 2024.0, 7, []any{"oak", 7.0}, []string{"5"},
		map[string]any{"b": "oak"}, []any{map[string]any{"b": 5.0}},
	}
	for _, text := range someTexts {
		values = append(values, text)
	}
	return values
}

func TestFactsAgreeWithMatchOnEveryPair(t *testing.T) {
	for _, key := range []string{"a", "tags"} {
		for _, value := range someValues() {
			a := corpus.Attributes{Metadata: map[string]any{key: value}}
			facts := Facts(a)
			for _, op := range someOps {
				for _, text := range someTexts {
					conditions := []corpus.Condition{{Key: key, Op: op, Value: text}}
					expectAgreement(t, corpus.Filter{Conditions: conditions}, a, facts)
				}
			}
		}
	}
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func TestFactsAgreeWithMatchOnRandomFilters(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	keys := []string{"a", "a.b", "tags", "date", "modified"}
	bounds := []string{"", "", "", "", "2024", "2024-03-30", "2024-03-31", "2024-04", "0000"}
	values := someValues()
	var condition func() corpus.Condition
	condition = func() corpus.Condition {
		if r.IntN(5) == 0 {
			return corpus.Condition{Any: [][]corpus.Condition{{condition()}, {condition(), condition()}}}
		}
		return corpus.Condition{Key: pick(r, keys), Op: pick(r, someOps), Value: pick(r, someTexts)}
	}
	for range 20_000 {
		a := corpus.Attributes{Metadata: map[string]any{}}
		if r.IntN(10) > 0 {
			a.Modified = time.Date(2024, 3, 30+r.IntN(3), 0, 0, 0, r.IntN(2), time.UTC)
		}
		for range 3 {
			a.Metadata[pick(r, keys)] = pick(r, values)
		}
		f := corpus.Filter{After: pick(r, bounds), Before: pick(r, bounds)}
		for range r.IntN(3) {
			f.Conditions = append(f.Conditions, condition())
		}
		expectAgreement(t, f, a, Facts(a))
	}
}

func TestRegexpAgreesWithTheGlob(t *testing.T) {
	names := []string{
		"a", "a.md", "b.md", "a/b.md", "a/b/c.md", "a/b", "ab/c.txt", "x-1.md", "x[1].md", "a+b(c).md", "/a/b.md",
	}
	for _, glob := range []string{
		"*", "*.md", "**", "**/*.md", "a/**", "a/**/*.md", "a/*", "a**", "?.md",
		"[ab].md", "[!a].md", "[a-c]/*", "x[-]1.*", `x\[1\].*`,
		"*.{md,txt}", "{a,ab}/**", "{**/c,b}.md", "a{,.md}", "a+b(?).md", "**/b/**", "/a/*",
	} {
		s := compileSource(glob)
		re := regexp.MustCompile("^(" + s.Regexp() + ")$")
		for _, name := range names {
			if re.MatchString(name) != s.matchWhole(name) {
				t.Errorf("%s as %s on %s: the glob says %v", glob, re, name, s.matchWhole(name))
			}
		}
	}
}
