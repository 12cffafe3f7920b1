package filter

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
)

// writtenCondition splits at the first operator, so the value may hold others.
var writtenCondition = regexp.MustCompile(`(?s)^(.*?)(!==?|<>|[<>]=?|==?)(.*)$`)

// opSpellings are the operators that people bring from programming languages.
var opSpellings = map[string]string{"==": "=", "!==": "!=", "<>": "!="}

// Parse reads a condition as users write it: KEY=VALUE, or with !=, >, >=, < or <=.
func Parse(text string) (corpus.Condition, error) {
	parts := writtenCondition.FindStringSubmatch(text)
	if parts == nil || strings.TrimSpace(parts[1]) == "" {
		const remedy = "Write KEY=VALUE, or use !=, >, >=, < or <=."
		return corpus.Condition{}, fault.Invalid(remedy, "%q is not a filter", text)
	}
	op := cmp.Or(opSpellings[parts[2]], parts[2])
	return corpus.Condition{Key: strings.TrimSpace(parts[1]), Op: op, Value: strings.TrimSpace(parts[3])}, nil
}
