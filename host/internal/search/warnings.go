package search

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/browse"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/filter"
	"github.com/anole/anole/internal/snippet"
)

// maxUnread is how many files that could not be read a reply names.
const maxUnread = 5

// addWarnings adds to the reply what its reader should know besides the hits: why there are none, which words were
// corrected, and which files could not be read.
func (q *search) addWarnings(db backend.Reader, candidates []*candidate, quoted int) error {
	if len(candidates) == 0 {
		if err := q.filter.ExplainEmpty(db); err != nil {
			return err
		}
	}
	for _, warning := range q.filter.Warnings {
		q.reply.warn("%s", warning)
	}
	isExplained := len(candidates) == 0 && (len(q.filter.Warnings) > 0 || q.snapshot.Counts.Documents == 0)
	if quoted == 0 && q.req.isSelective() && !isExplained {
		q.reply.Advice = q.advice()
		q.reply.warn("%s", q.reply.Advice)
	}
	if q.reading != nil {
		q.warnOfReading(quoted)
	}
	return cmp.Or(q.noteCorrections(db, candidates), q.noteUnread(db))
}

// advice tells the caller what to try after a search that has found nothing.
func (q *search) advice() string {
	const nothingRelevant = "nothing relevant was found"
	switch {
	case q.hasOnlyStopWords():
		return nothingRelevant + ", because the query has only common words; add the words that the answer would have"
	case q.req.After+q.req.Before != "":
		return nothingRelevant + " in those dates; list the documents with after and before to see what they hold"
	}
	return nothingRelevant + "; try other words or fewer filters, or give top_k to see the nearest passages anyway"
}

// warnOfReading warns if the keyword search did not take the query as it was written.
func (q *search) warnOfReading(quoted int) {
	switch {
	case quoted == 0:
	case q.reading.PhraseMissing:
		q.reply.warn("no passage has the quoted words as written, so these are only the nearest")
	case q.reading.PhraseRelaxed:
		q.reply.warn("not all of these passages have the quoted words as written")
	}
	if q.reading.DroppedTerms > 0 {
		q.reply.warn("the query is too long for the cluster, so %d of its words were not searched by keyword",
			q.reading.DroppedTerms)
	}
}

// noteCorrections names the words that were taken for typos. The index also knows the words of documents that the
// caller may not see, so a replacement is named only if a hit has it.
func (q *search) noteCorrections(db backend.Reader, candidates []*candidate) error {
	if q.reading == nil || len(q.reading.Corrections) == 0 {
		return nil
	}
	candidates = candidates[:min(len(candidates), defaultTopK)]
	if err := load(db, candidates, (*candidate).loadText); err != nil {
		return err
	}
	q.reply.Corrections = nil
	for _, correction := range q.reading.Corrections {
		finder := snippet.New(correction.Word, corpus.Reading{Languages: q.reading.Languages})
		hasIt := func(c *candidate) bool {
			texts := []string{c.text, c.entry.Title, string(c.entry.Source), fmt.Sprint(c.entry.Metadata)}
			texts = append(texts, c.chunk.Headings...)
			return finder.Find(strings.Join(texts, "\n"), snippetWidth).Matches != nil
		}
		if slices.ContainsFunc(candidates, hasIt) {
			named := Correction{Word: correction.Typed, Replacement: correction.Word}
			q.reply.Corrections = append(q.reply.Corrections, named)
		}
	}
	return nil
}

// noteUnread names the files that could not be read and whose names suggest that they have the answer.
func (q *search) noteUnread(db backend.Reader) error {
	unread := db.State().Counts.Unread
	if len(unread) == 0 || q.req.Query == "" || q.hasOnlyStopWords() {
		return nil
	}
	matcher, err := filter.Compile(corpus.Filter{Source: q.filter.Source, ExcludeSource: q.filter.ExcludeSource})
	if err != nil {
		return err
	}

	finder := snippet.New(q.req.Query, corpus.Reading{Languages: q.readingOf(q.req.Query).Languages})
	// matches counts the bytes of each file's name that match the query.
	matches := map[string]int{}
	for id := range unread {
		name := strings.TrimSuffix(path.Base(id), path.Ext(id))
		found := finder.Find(name, snippetWidth)
		if found.Matches != nil && matcher.Match(corpus.Attributes{Source: id}) {
			for _, match := range found.Matches {
				matches[id] += match.End - match.Start
			}
		}
	}

	fitting := browse.CommonestFirst(matches)
	q.reply.Unread = nil
	for _, id := range fitting[:min(len(fitting), maxUnread)] {
		f, err := db.File(id)
		if err != nil {
			return err
		}
		if f != nil && f.WhyUnread() != "" {
			reason, _, _ := strings.Cut(f.WhyUnread(), "\n")
			q.reply.Unread = append(q.reply.Unread, source.Problem{Source: id, Reason: reason})
		}
	}
	return nil
}
