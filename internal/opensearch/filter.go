package opensearch

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/filter"
	"github.com/anole/anole/internal/userpath"
)

// attributeFields go on every chunk, so that a filter works inside the search for vectors.
func attributeFields(a corpus.Attributes) object {
	var facts []string
	for _, fact := range filter.Facts(a) {
		facts = append(facts, sortable(fact))
	}
	source := userpath.AsTyped(a.Source)
	return object{"source": source, "name": path.Base(source), "type": strings.ToLower(a.ContentType), "facts": facts}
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
	if m.Source().Exact != "" {
		// Chunks that were written before sources were normalised have a name as the disk has it.
		ways := slices.Concat(sourceClauses(m, norm.NFC), sourceClauses(m, norm.NFD))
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

// sourceClauses returns the ways in which a source in one normal form can fit a filter.
func sourceClauses(m *filter.Matcher, form norm.Form) []object {
	s := m.Source()
	ways := []object{{"prefix": object{"source": form.String(s.Folder)}}}
	fields := []string{"source"}
	if s.Bare {
		fields = append(fields, "name")
	}
	for _, field := range fields {
		ways = append(ways, anyOf(field, form.String(s.Exact)))
		if s.Regexp != "" {
			ways = append(ways, object{"regexp": object{field: object{"value": form.String(s.Regexp), "flags": "NONE"}}})
		}
	}
	return ways
}
