package filter

import (
	"errors"
	"fmt"
	"slices"

	"github.com/anole/anole/internal/corpus"
)

const (
	// modifiedKey stands for the file's time.
	modifiedKey = "modified"
	// tagsKey has values that nest, as project/active does in project.
	tagsKey = "tags"
)

// A cluster refuses a query of more than 1,024 clauses, or one that is nested too deep. These limits keep a filter
// within that, with room for the query's words. They hold for every backend, so that a filter works on all or none.
const (
	maxComparisons = 100
	maxDepth       = 6
)

// condition is a compiled [corpus.Condition].
type condition interface {
	match(corpus.Attributes) bool
	// test says the same as match, in terms of a document's [Facts].
	test() Test
}

// allOf is conditions that must all hold.
type allOf []condition

// anyOf is alternatives, of which one must hold.
type anyOf []allOf

// comparison is a condition on the values under one key.
type comparison struct {
	key, op string
	operand operand
}

func (m *Matcher) compileConditions(conditions []corpus.Condition, depth int) (allOf, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("a filter's alternatives are nested too deep; use at most %d levels", maxDepth)
	}
	var all allOf
	for _, c := range conditions {
		compiled, err := m.compileCondition(c, depth)
		if err != nil {
			return nil, err
		}
		all = append(all, compiled)
	}
	return all, nil
}

func (m *Matcher) compileCondition(c corpus.Condition, depth int) (condition, error) {
	if len(c.Any) == 0 {
		return m.compileComparison(c)
	}
	if c.Key != "" || c.Op != "" || c.Value != "" {
		return nil, fmt.Errorf("filter on %q: give either a comparison or alternatives, and not both", c.Key)
	}
	var alternatives anyOf
	for _, conditions := range c.Any {
		if len(conditions) == 0 {
			return nil, errors.New("a filter has an empty alternative; give it a condition or remove it")
		}
		all, err := m.compileConditions(conditions, depth+1)
		if err != nil {
			return nil, err
		}
		alternatives = append(alternatives, all)
	}
	return alternatives, nil
}

func (m *Matcher) compileComparison(c corpus.Condition) (condition, error) {
	m.comparisons++
	m.NeedsMetadata = m.NeedsMetadata || c.Key != modifiedKey

	compiled := comparison{key: c.Key, op: c.Op, operand: parseOperand(c.Key, c.Value)}
	switch {
	case c.Key == "":
		return nil, errors.New("a filter needs a key, as in team=platform")
	case !slices.Contains([]string{"=", "!=", ">", ">=", "<", "<="}, c.Op):
		return nil, fmt.Errorf("filter on %q: unknown comparison %q; use =, !=, >, >=, < or <=", c.Key, c.Op)
	case c.Key == modifiedKey && !compiled.operand.isDate:
		return nil, fmt.Errorf("filter on %q: %q is not a date; write 2025-03-31 or 2025-03-31T14:00:00Z",
			c.Key, c.Value)
	}
	return compiled, nil
}

func (all allOf) match(a corpus.Attributes) bool {
	return !slices.ContainsFunc(all, func(c condition) bool { return !c.match(a) })
}

func (alternatives anyOf) match(a corpus.Attributes) bool {
	return slices.ContainsFunc(alternatives, func(all allOf) bool { return all.match(a) })
}

// match treats != as the negation of =, so it admits a document that lacks the
// key, and a list only if no element is equal.
func (c comparison) match(a corpus.Attributes) bool {
	var found bool
	if c.key == modifiedKey {
		found = !a.Modified.IsZero() && c.accepts(c.operand.date.compare(a.Modified))
	} else {
		found = anyAt(a.Metadata, c.key, c.holds)
	}
	return found != (c.op == "!=")
}

// holds reports whether one value fits the comparison. It treats != as =, and match negates the outcome.
func (c comparison) holds(value any) bool {
	v := scalarOf(c.key, value)
	if c.isEquality() {
		return c.operand.equals(v)
	}
	order, ok := c.operand.compare(v)
	return ok && c.accepts(order)
}

func (c comparison) isEquality() bool { return c.op == "=" || c.op == "!=" }

// accepts reports whether the operator admits a value that is below (-1), equal to (0) or above (1) the operand.
func (c comparison) accepts(order int) bool {
	switch c.op {
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	}
	return order == 0
}
