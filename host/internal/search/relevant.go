package search

import (
	"math"
	"strings"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/snippet"
)

// floor returns the score that the best hit needs to be relevant.
func (q *search) floor(best *candidate) float64 {
	switch {
	case q.req.MinScore > 0:
		return q.req.MinScore
	case q.req.Image != "":
		// A search by picture always returns the nearest ones, since the user can see how near they are.
		return 0
	case q.reply.SearchMode == modeFulltext:
		return relevantByKeyword
	case q.reply.SearchMode == modeVector, best.entry != nil && best.entry.Picture != "":
		// A picture has few words, and so is mostly found by vectors too.
		return relevantByVector
	}
	chunks := float64(min(max(q.snapshot.Counts.Chunks, fewChunks), manyChunks))
	growth := math.Log(chunks/fewChunks) / math.Log(manyChunks/fewChunks)
	return relevantAmongFew + growth*(relevantAmongMany-relevantAmongFew)
}

// isAnswer reports whether the best hit is relevant, so that there is anything to show.
func (q *search) isAnswer(db backend.Reader, best *candidate) (bool, error) {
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

// hasEveryWord reports whether the query has several uncommon words and the hit has them all. This rescues a row in
// a table of figures, which scores little by keywords and by vectors though it is just what was asked for.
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

// hasOnlyStopWords reports whether the query says nothing about its subject, as "what is it" does.
func (q *search) hasOnlyStopWords() bool {
	if q.reading != nil {
		return q.reading.OnlyStopWords
	}
	// A search by vectors alone has not analysed the query.
	languages := []*analysis.Language{analysis.Detect(q.req.Query)}
	return q.req.Image == "" && analysis.ParseQuery(q.req.Query, languages).OnlyStopWords
}
