package filter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
)

// modifiedKey stands for the document's time.
const modifiedKey = "modified"

type condition struct {
	key, op string
	operand operand
}

// Parse reads a condition as users write it: KEY=VALUE, or with !=, >= or <=.
func Parse(text string) (corpus.Condition, error) {
	key, value, ok := strings.Cut(text, "=")
	op := "="
	if n := len(key) - 1; n >= 0 && strings.ContainsRune("!<>", rune(key[n])) {
		key, op = key[:n], key[n:]+op
	}
	if key = strings.TrimSpace(key); !ok || key == "" {
		return corpus.Condition{}, fault.Invalid("Write KEY=VALUE, or use !=, >= or <=.", "%q is not a filter", text)
	}
	return corpus.Condition{Key: key, Op: op, Value: strings.TrimSpace(strings.TrimPrefix(value, "="))}, nil
}

func compileCondition(c corpus.Condition) (condition, error) {
	compiled := condition{key: c.Key, op: c.Op, operand: parseOperand(c.Value)}
	switch {
	case c.Key == "":
		return condition{}, errors.New("a filter needs a key, as in team=platform")
	case !slices.Contains([]string{"=", "!=", ">=", "<="}, c.Op):
		return condition{}, fmt.Errorf("filter on %q: unknown comparison %q; use =, !=, >= or <=", c.Key, c.Op)
	case c.Key == modifiedKey && !compiled.operand.isDate:
		return condition{}, fmt.Errorf("filter on %q: %q is not a date; write 2025-03-31 or 2025-03-31T14:00:00Z", c.Key, c.Value)
	}
	return compiled, nil
}

// match treats != as the negation of =, so it admits a document that lacks the
// key, and a list only if no element is equal.
func (c condition) match(a corpus.Attributes) bool {
	var found bool
	if c.key == modifiedKey {
		found = !a.Modified.IsZero() && c.holds(a.Modified)
	} else {
		found = anyAt(a.Metadata, c.key, c.holds)
	}
	return found != (c.op == "!=")
}

// anyAt follows a dotted key into value, and tests the scalars there. At each level the longest literal key wins.
func anyAt(value any, key string, test func(any) bool) bool {
	switch v := value.(type) {
	case []any:
		return slices.ContainsFunc(v, func(e any) bool { return anyAt(e, key, test) })
	case map[string]any:
		if inner, ok := v[key]; ok {
			return anyScalar(inner, test)
		}
		for dot := strings.LastIndexByte(key, '.'); dot >= 0; dot = strings.LastIndexByte(key[:dot], '.') {
			if inner, ok := v[key[:dot]]; ok {
				return anyAt(inner, key[dot+1:], test)
			}
		}
	}
	return false
}

func anyScalar(value any, test func(any) bool) bool {
	switch v := value.(type) {
	case []any:
		return slices.ContainsFunc(v, func(e any) bool { return anyScalar(e, test) })
	case []string:
		return slices.ContainsFunc(v, func(e string) bool { return test(e) })
	case nil, map[string]any:
		return false
	}
	return test(value)
}

func (c condition) holds(value any) bool {
	order, ok := c.operand.compare(value)
	switch c.op {
	case ">=":
		return ok && order >= 0
	case "<=":
		return ok && order <= 0
	}
	return ok && order == 0
}
