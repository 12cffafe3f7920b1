package opensearch

import (
	"github.com/anole/anole/internal/corpus"
)

// lookUp returns the chunks whose marks weigh most, among those that pass some clauses.
func (v *view) lookUp(q corpus.Query, admitted []object) ([]corpus.Hit, error) {
	languages := v.usedLanguages()
	weighed := func(marks []corpus.Mark) []object {
		clauses := []object{}
		for _, mark := range marks {
			var terms []string
			for _, language := range languages {
				terms = append(terms, termOf(language, mark.Term))
			}
			hasIt := object{"filter": anyOf("words", terms...), "boost": mark.Weight}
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
	var hits []corpus.Hit
	for _, m := range matches {
		hits = append(hits, corpus.Hit{Key: m.Key, Chunk: m.Chunk, Score: m.Value})
	}
	return hits, err
}
