package plugintest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// maxQueries bounds how many lines of the samples are tried.
const maxQueries = 100

func (t *tester) expander(ctx context.Context) {
	checks := suite[string, []sdk.Alternative]{call: expand, same: slices.Equal[[]sdk.Alternative], ifVarying: Warning,
		ordinary: []input[string]{{"a question", "Where do anoles live?"}}, odd: oddTexts}
	for _, file := range t.samples {
		for line := range strings.Lines(contentOf(file.Data).Text) {
			query := strings.TrimSpace(line)
			if query != "" && len(checks.ordinary) < maxQueries {
				checks.ordinary = append(checks.ordinary, input[string]{fmt.Sprintf("%.60q", query), query})
			}
		}
	}
	if !checks.run(ctx, t) {
		return
	}

	checks.judge = repetition
	results, problems := checks.try(ctx, t.subject, checks.ordinary, false)
	t.record("offers only new wordings", Warning,
		"The user's own query is searched anyway, and each alternative costs a search.", problems...)
	if len(t.samples) > 0 {
		isExpanded := func(r result[[]sdk.Alternative]) bool { return len(r.value) > 0 }
		t.record("expands a sample", Warning, "Each line of a sample is a query. Add one that it is meant for.",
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
