package plugintest

import (
	"context"
	"math"
	"time"

	"github.com/anole/anole/sdk"
)

func (t *tester) reranker(ctx context.Context) {
	now := time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)
	checks := suite[sdk.Candidate, sdk.Score]{
		call:      rerank(sdk.Search{Query: "where do anoles live?", Now: now}),
		same:      func(a, b sdk.Score) bool { return math.Abs(a.Value-b.Value) < 1e-3 },
		ifVarying: Warning,
		ordinary:  t.ordinaryHits(now),
		odd:       t.oddHits(now),
	}
	if !checks.run(ctx, t) {
		return
	}
	checks.call = rerank(sdk.Search{Now: now})
	_, problems := checks.try(ctx, t.subject, checks.ordinary, true)
	t.record("survives an empty query", Failed, "A search by picture has no words.", problems...)
}

func (s *subject) ordinaryHits(now time.Time) []input[sdk.Candidate] {
	full := sdk.Candidate{
		Text:     "Where do anoles live? " + lizards,
		Title:    "Anoles",
		Source:   "animals/anoles.md",
		Headings: []string{"Habits"},
		Metadata: map[string]any{"tags": []any{"lizards"}, "year": 2024.0},
		Modified: now.AddDate(0, -1, 0),
		Score:    0.7,
	}
	return []input[sdk.Candidate]{
		{"a hit with every field", s.hit(full)},
		{"a hit with no title or date", s.hit(sdk.Candidate{Text: invoices, Source: "a.txt", Score: 0.2})},
	}
}

func (s *subject) oddHits(now time.Time) []input[sdk.Candidate] {
	withText := func(text string) sdk.Candidate { return s.hit(sdk.Candidate{Text: text, Source: "a", Score: 0.5}) }
	future := sdk.Candidate{Text: "Where do anoles live?", Modified: now.AddDate(9, 0, 0), Score: 1}
	mistyped := sdk.Candidate{Text: lizards, Metadata: map[string]any{"tags": 7.0, "date": []any{nil}, "title": true}}
	return append(fromTexts(withText), []input[sdk.Candidate]{
		{"a hit that scores 1 and is dated in the future", s.hit(future)},
		{"a hit that scores 0, with no scores from other rerankers", sdk.Candidate{Text: lizards}},
		{"a hit whose metadata has other types", s.hit(mistyped)},
	}...)
}
