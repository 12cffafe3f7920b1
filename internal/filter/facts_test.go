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

func TestFactsAgreeWithMatch(t *testing.T) {
	texts := []string{
		"", "oak", "OAK", "elm", "true", "5", "-5", "5.0", "0", "-0.0", "2024", "2024-03", "2024-03-31", "2024-03-31T23:59:59Z", "3/1/2025",
		"9007199254740992", "9007199254740993", "é", strings.Repeat("a", 300),
	}
	values := []any{nil, true, 5.0, -5.5, 0.0, 2024.0, []any{"oak", 7.0}, []string{"5"}, map[string]any{"b": "oak"}, []any{map[string]any{"b": 5.0}}}
	for _, text := range texts {
		values = append(values, text)
	}
	r := rand.New(rand.NewPCG(1, 2))
	keys := []string{"a", "a.b", "c", "modified"}
	for range 30_000 {
		a := corpus.Attributes{Modified: time.Date(2024, 3, 30+r.IntN(3), 0, 0, 0, r.IntN(2), time.UTC), Metadata: map[string]any{}}
		for range 2 {
			a.Metadata[keys[r.IntN(4)]] = values[r.IntN(len(values))]
		}
		c := corpus.Condition{Key: keys[r.IntN(4)], Op: []string{"=", "!=", ">=", "<="}[r.IntN(4)], Value: texts[r.IntN(len(texts))]}
		m, err := Compile(corpus.Filter{Conditions: []corpus.Condition{c}})
		if err != nil {
			continue
		}
		test := m.Tests()[0]
		found := slices.ContainsFunc(Facts(a), func(fact string) bool {
			return slices.ContainsFunc(test.Ranges, func(r Range) bool { return r.From <= fact && fact < r.To })
		})
		if (found != test.Not) != m.Match(a) {
			t.Fatalf("%+v on %+v: Match says %v", c, a, m.Match(a))
		}
	}
}

func TestRegexpAgreesWithTheGlob(t *testing.T) {
	names := []string{"a", "a.md", "b.md", "a/b.md", "a/b/c.md", "a/b", "ab/c.txt", "x-1.md", "x[1].md", "a+b(c).md", "/a/b.md"}
	for _, glob := range []string{
		"*", "*.md", "**", "**/*.md", "a/**", "a/**/*.md", "a/*", "a**", "?.md", "[ab].md", "[!a].md", "[a-c]/*", "x[-]1.*", `x\[1\].*`,
		"*.{md,txt}", "{a,ab}/**", "{**/c,b}.md", "a{,.md}", "a+b(?).md", "**/b/**", "/a/*",
	} {
		s := compileSource(glob)
		re := regexp.MustCompile("^(" + (&Matcher{source: s}).Source().Regexp + ")$")
		for _, name := range names {
			if re.MatchString(name) != s.matchWhole(name) {
				t.Errorf("%s as %s on %s: the glob says %v", glob, re, name, s.matchWhole(name))
			}
		}
	}
}
