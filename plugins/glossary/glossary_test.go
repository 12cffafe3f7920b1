package glossary

import (
	"slices"
	"testing"

	"github.com/anole/anole/sdk"
)

func TestQueriesGetTheOtherNames(t *testing.T) {
	terms := []string{
		"PTO = paid time off = leave", "IT=help desk", "time = hours", "PR = pull request", "PR = press",
		"年休 = 有給休暇",
	}
	for query, want := range map[string][]string{
		"how much pto?":         {"how much paid time off?", "how much leave?"},
		"Paid time-off from IT": {"PTO from help desk", "leave from help desk"},
		"open PRs":              {"open pull request", "open press"},
		"年休の申請":                 {"有給休暇の申請"},
		`is it a laptop "PTO"`:  nil,
	} {
		alternatives, err := expand(sdk.Settings{"terms": terms, "weight": 0.5}, query)
		var got []string
		for _, alternative := range alternatives {
			got = append(got, alternative.Query)
		}
		if !slices.Equal(got, want) || err != nil {
			t.Errorf("%q gives %q, %v; want %q", query, got, err, want)
		}
	}
	if _, err := expand(sdk.Settings{"terms": []string{"PTO"}}, "a"); err == nil {
		t.Error("a term without a meaning was accepted")
	}
}
