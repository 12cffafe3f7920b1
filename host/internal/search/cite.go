package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/snippet"
)

const (
	// snippetWidth is in bytes: about 25 English words.
	snippetWidth = 160
	// maxAlso bounds [Result.Also], because boilerplate may be repeated in thousands of places.
	maxAlso = 10
)

// cite reads what has been selected, and puts it in the reply.
func (q *search) cite(db backend.Reader, quoted, listed []*passage) error {
	passages := slices.Concat(quoted, listed)
	var best []*candidate
	for _, p := range passages {
		best = append(best, p.best)
	}
	if err := load(db, best, (*candidate).loadChunk); err != nil {
		return err
	}

	results := make([]Result, len(passages))
	for i, p := range passages {
		var err error
		results[i], err = q.describe(db, p)
		if err == nil && (i < len(quoted) || q.req.Further > 0) {
			err = q.quote(db, p, &results[i])
		}
		if err != nil {
			return err
		}
		results[i].Rank = i + 1
	}
	q.highlight(results)
	q.reply.Results = slices.Clip(results[:len(quoted)])
	q.reply.Further = results[len(quoted):]
	return nil
}

// highlight finds the query's words in the text of each result.
func (q *search) highlight(results []Result) {
	if len(results) == 0 {
		return
	}
	wordings := q.req.Query + " " + strings.Join(q.reply.Expansions, " ")
	finder := snippet.New(wordings, q.readingOf(results[0].Text))
	for i := range results {
		result := &results[i]
		found := finder.Find(result.Text, snippetWidth)
		if found.Matches != nil {
			result.Snippet = found.Marked(result.Text)
			result.Matches = found.Matches
		}
	}
}

// readingOf returns how the query was understood. A search by vectors alone has not analysed the query, so the
// language is then detected from the given text.
func (q *search) readingOf(text string) corpus.Reading {
	if q.reading != nil {
		return *q.reading
	}
	return corpus.Reading{Languages: []string{analysis.Detect(text).Name()}}
}

// describe returns the result for a passage, whose entry and chunks are loaded, without reading its text.
func (q *search) describe(db backend.Reader, p *passage) (Result, error) {
	best := p.best
	span := p.span()
	result := Result{
		Score:       round(best.Score),
		ContentType: best.entry.ContentType,
		Document:    citation.DocumentOf(best.entry),
		Chunk:       span.First,
		LastChunk:   span.Last,
		Headings:    headingsOf(p, q.req.Query),
		Location:    span.Location(),
		Metadata:    citation.MetadataOf(best.entry),
	}
	var citeErr, staleErr error
	result.Citation, citeErr = citation.Of(db, best.entry, span)
	result.Stale, staleErr = citation.Staleness(db, best.entry)
	return result, cmp.Or(citeErr, staleErr)
}

// quote adds a passage's text to its result, and all else that a hit which is only listed goes without.
func (q *search) quote(db backend.Reader, p *passage, result *Result) (err error) {
	result.Text = p.best.text
	if len(p.chunks) > 1 || result.Text == "" {
		result.Text, err = p.span().Quote(db, p.best.Key)
		if err != nil {
			return err
		}
	}
	if q.req.Explain {
		result.Explain = map[string]float64{}
		for part, value := range p.best.Parts {
			result.Explain[part] = round(value)
		}
	}
	if q.req.Pictures && result.Document.ContentID != "" {
		picture, err := db.Picture(p.best.Key)
		if err != nil {
			result.ImageError = "the stored copy cannot be read: " + err.Error()
		} else {
			result.Image = &picture.Image
		}
	}
	result.Also = otherPlaces(p)
	return nil
}

// otherPlaces returns the citations of the copies of a passage's chunks, with neighbours joined.
func otherPlaces(p *passage) (citations []string) {
	var places []*passage
	for _, chunk := range p.chunks {
		for _, other := range chunk.copies {
			if !join(&places, other) {
				places = append(places, passageOf(other))
			}
		}
	}
	for _, place := range places[:min(len(places), maxAlso)] {
		citations = append(citations, citation.Plain(place.best.entry, place.span()))
	}
	return citations
}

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
