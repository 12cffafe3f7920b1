package search

import (
	"strings"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/snippet"
)

// answers reports whether the best hit is relevant, so that there is anything to show.
func (q *search) answers(db backend.Reader, best *candidate) (bool, error) {
	switch {
	case q.hasOnlyStopWords():
		return false, nil
	case best.Score >= q.floor(best):
		return true, nil
	case q.req.MinScore > 0 || q.reading == nil || len(q.reading.Languages) == 0:
		return false, nil
	}
	err := best.loadText(db)
	return err == nil && q.hasEveryWord(best), err
}

// hasEveryWord reports whether a hit has all the words that tell what the query is about, and there are several.
// One row among many figures scores little by either half of a search, though it is just what was asked for.
func (q *search) hasEveryWord(c *candidate) bool {
	language := analysis.Lookup(q.reading.Languages[0])
	if language == nil {
		return false
	}
	text := c.text + "\n" + c.entry.Title + "\n" + strings.Join(c.chunk.Headings, "\n")
	words := 0
	for _, term := range analysis.ParseQuery(q.req.Query, []*analysis.Language{language}).Terms {
		if term.Kind != analysis.Word || language.IsCommon(term.Text) {
			continue
		}
		finder := snippet.New(term.Text, corpus.Reading{Languages: q.reading.Languages})
		if finder.Find(text, snippetWidth).Matches == nil {
			return false
		}
		words++
	}
	return words > 1
}
