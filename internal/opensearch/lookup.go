package opensearch

import (
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fusion"
)

// lookUp returns the chunks whose marks weigh most, among those that pass some clauses.
func (v *view) lookUp(q corpus.Query, admitted []object) ([]corpus.Hit, error) {
	languages := v.usedLanguages()
	weighed := func(marks []corpus.Mark) []object {
		clauses := []object{}
		for _, mark := range marks {
			hasIt := object{"filter": anyOf("words", termsOf(languages, mark.Term)...), "boost": mark.Weight}
			clauses = append(clauses, object{"constant_score": hasIt})
		}
		return clauses
	}
	query := object{
		"must":   boolean("should", weighed(q.Lookup.Needed)...),
		"should": weighed(q.Lookup.Preferred),
		"filter": append([]object{}, admitted...),
	}
	matches, err := v.best(object{"bool": query}, q.Limit)
	return fusion.Hits(matches), err
}
