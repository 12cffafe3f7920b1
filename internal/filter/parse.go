package filter

import (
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
	c := corpus.Condition{Key: strings.TrimSpace(parts[1]), Op: parts[2], Value: strings.TrimSpace(parts[3])}
	if op, ok := opSpellings[c.Op]; ok {
		c.Op = op
	}
	return c, nil
}
