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
	facts := sortableFacts(filter.Facts(a))
	source := userpath.AsTyped(a.Source)
	return object{"source": source, "name": path.Base(source), "type": strings.ToLower(a.ContentType), "facts": facts}
}

// filterClauses returns the clauses that a query's chunks must all meet.
func (v *view) filterClauses(q corpus.Query) ([]object, error) {
	m, err := filter.Compile(q.Filter)
	if err != nil {
		return nil, err
	}
	var clauses []object
	if m.NeedsFacts() && v.head.isOutdated() {
		keys, err := v.matches.Get(m, func() ([]uint64, error) { return v.matchingKeys(m) })
		if err != nil {
			return nil, err
		}
		clauses = append(clauses, anyOf("key", keys...))
	} else {
		clauses = attributeClauses(m)
	}
	if q.Only != nil {
		clauses = append(clauses, anyOf("key", q.Only...))
	}
	if len(q.Except) > 0 {
		clauses = append(clauses, boolean("must_not", anyOf("key", q.Except...)))
	}
	return clauses, nil
}

// matchingKeys runs a filter on every entry. That is slow, but it needs no stored facts, and so gives right answers on
// an outdated index until a writer has brought it up to date.
func (v *view) matchingKeys(m *filter.Matcher) (keys []uint64, _ error) {
	for e, err := range v.Entries("") {
		if err != nil {
			return nil, err
		}
		if m.Match(e.Attributes()) {
			keys = append(keys, e.Key)
		}
	}
	return keys, nil
}

// attributeClauses puts a filter in terms of the [attributeFields].
func attributeClauses(m *filter.Matcher) []object {
	clauses := factClauses(m.Tests())
	if m.ContentType != "" {
		clauses = append(clauses, anyOf("type", strings.ToLower(m.ContentType)))
	}
	if m.Source.Text != "" {
		clauses = append(clauses, sourceClause(m.Source))
	}
	if m.Excluded != nil {
		clauses = append(clauses, boolean("must_not", sourceClause(m.Excluded)))
	}
	return clauses
}

// factClauses returns one clause for each test.
func factClauses(tests []filter.Test) (clauses []object) {
	for _, test := range tests {
		var ways []object
		if len(test.Exact) > 0 {
			ways = append(ways, anyOf("facts", sortableFacts(test.Exact)...))
		}
		for _, r := range test.Ranges {
			bounds := object{"gte": sortable(r.From), "lt": sortable(r.To)}
			ways = append(ways, object{"range": object{"facts": bounds}})
		}
		for _, all := range test.Any {
			ways = append(ways, boolean("filter", factClauses(all)...))
		}
		role := "should"
		if test.Not {
			role = "must_not"
		}
		clauses = append(clauses, boolean(role, ways...))
	}
	return clauses
}

func sortableFacts(facts []string) (terms []string) {
	for _, fact := range facts {
		terms = append(terms, sortable(fact))
	}
	return terms
}

func sourceClause(s *filter.SourcePattern) object {
	if s.Text == "" {
		return object{"match_all": object{}}
	}
	// Chunks that were written before sources were normalised have a name as the disk has it.
	ways := slices.Concat(sourceClauses(s, norm.NFC), sourceClauses(s, norm.NFD))
	return boolean("should", ways...)
}

// sourceClauses returns the ways in which a source in one normal form can fit a filter.
func sourceClauses(s *filter.SourcePattern, form norm.Form) []object {
	ways := []object{{"prefix": object{"source": form.String(s.Folder)}}}
	fields := []string{"source"}
	if s.IsBare {
		fields = append(fields, "name")
	}
	for _, field := range fields {
		ways = append(ways, anyOf(field, form.String(s.Text)))
		if s.IsGlob {
			pattern := object{"value": form.String(s.Regexp()), "flags": "NONE"}
			ways = append(ways, object{"regexp": object{field: pattern}})
		}
	}
	return ways
}
