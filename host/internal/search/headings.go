package search

import (
	"slices"
	"strings"
)

// headingsOf returns what a passage is cited under. For prose, those are the headings at its start. For code, they are
// the path of the symbol that was found: the one that the query names, or else that of the best chunk.
func headingsOf(p *passage, query string) []string {
	best := p.best.chunk
	if p.best.entry.ContentType != "code" && len(best.Defines) == 0 {
		return append([]string{}, p.chunks[0].chunk.Headings...)
	}
	name := lastName(query)
	for _, d := range best.Defines {
		if strings.EqualFold(d.Name, name) {
			return slices.Clone(d.Path())
		}
	}
	return append([]string{}, best.Headings...)
}

// lastName returns "Commit" for a query such as "Tx.Commit" or "Tx::Commit()".
func lastName(query string) string {
	query = strings.TrimSuffix(strings.TrimSpace(query), "()")
	return query[strings.LastIndexAny(query, ".:#>")+1:]
}
