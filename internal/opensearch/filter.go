package opensearch

import (
	"path"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/filter"
)

// attributeFields go on every chunk, so that a filter works inside the search for vectors.
func attributeFields(a corpus.Attributes) object {
	var facts []string
	for _, fact := range filter.Facts(a) {
		facts = append(facts, sortable(fact))
	}
	return object{"source": a.Source, "name": path.Base(a.Source), "type": strings.ToLower(a.ContentType), "facts": facts}
}

// admitted returns the clauses that a query's chunks must all meet.
func admitted(q corpus.Query) (clauses []object, err error) {
	m, err := filter.Compile(q.Filter)
	if err != nil {
		return nil, err
	}
	if t := q.Filter.ContentType; t != "" {
		clauses = append(clauses, anyOf("type", strings.ToLower(t)))
	}
	if s := m.Source(); s.Exact != "" {
		ways := []object{{"prefix": object{"source": s.Folder}}}
		for field, applies := range map[string]bool{"source": true, "name": s.Bare} {
			if applies {
				ways = append(ways, anyOf(field, s.Exact))
			}
			if applies && s.Regexp != "" {
				ways = append(ways, object{"regexp": object{field: object{"value": s.Regexp, "flags": "NONE"}}})
			}
		}
		clauses = append(clauses, boolean("should", ways...))
	}
	for _, test := range m.Tests() {
		var ways []object
		for _, r := range test.Ranges {
			ways = append(ways, object{"range": object{"facts": object{"gte": sortable(r.From), "lt": sortable(r.To)}}})
		}
		role := "should"
		if test.Not {
			role = "must_not"
		}
		clauses = append(clauses, boolean(role, ways...))
	}
	if q.Only != nil {
		clauses = append(clauses, anyOf("key", q.Only...))
	}
	if len(q.Except) > 0 {
		clauses = append(clauses, boolean("must_not", anyOf("key", q.Except...)))
	}
	return clauses, nil
}
