package plugintest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// mostQueries bounds how many lines of the samples are tried.
const mostQueries = 100

func (e *exam) expander(ctx context.Context) {
	u := suite[string, []sdk.Alternative]{call: expand, same: slices.Equal[[]sdk.Alternative], ifUnsteady: Warning,
		ordinary: []input[string]{{"a question", "Where do anoles live?"}}, odd: oddTexts}
	for _, file := range e.samples {
		for line := range strings.Lines(contentOf(file.Data).Text) {
			query := strings.TrimSpace(line)
			if query != "" && len(u.ordinary) < mostQueries {
				u.ordinary = append(u.ordinary, input[string]{fmt.Sprintf("%.60q", query), query})
			}
		}
	}
	if !u.run(ctx, e) {
		return
	}

	u.judge = repetition
	results, problems := u.try(ctx, e.subject, u.ordinary, false)
	e.record("offers only new wordings", Warning,
		"The user's own query is searched anyway, and each alternative costs a search.", problems...)
	if len(e.samples) > 0 {
		isExpanded := func(r result[[]sdk.Alternative]) bool { return len(r.value) > 0 }
		e.record("expands a sample", Warning, "Each line of a sample is a query. Add one that it is meant for.",
			problemIf(!slices.ContainsFunc(results, isExpanded), "it has no alternative to any of them")...)
	}
}

// repetition names an alternative that has the words of the query, or those of an earlier alternative.
func repetition(query string, alternatives []sdk.Alternative) string {
	wordsOf := func(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }
	seen := map[string]bool{wordsOf(query): true}
	for _, alternative := range alternatives {
		words := wordsOf(alternative.Query)
		if seen[words] {
			return fmt.Sprintf("%.60q would be searched twice", alternative.Query)
		}
		seen[words] = true
	}
	return ""
}
