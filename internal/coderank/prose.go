package coderank

import (
	"slices"
	"strings"

	"github.com/anole/anole/internal/symbol"
)

// proseToPin returns the passage of prose that stays ahead of a definition, or nil. Somebody who searches a mixed
// folder for "budget" more likely wants their notes than a variable.
func (q *Query) proseToPin(passages []*Passage, definition match, isRepository bool) (best *Passage) {
	if !q.Name.IsWord() || len(q.words) == 0 {
		return nil
	}
	// The definition is probably meant if the query has its very capitals, as in Budget, or if it is a function or a
	// type. It is in doubt only if neither holds.
	isRestyled := definition.spelling != symbol.Exact
	isCasual := isRestyled || q.Name.Text == strings.ToLower(q.Name.Text)
	isMinor := isRestyled || classOf(definition.definition) == valueClass || definition.isPenalised
	isDoubtful := isCasual && isMinor

	for _, p := range passages {
		if p.IsCode() || p.Score < minProseScore || best != nil && p.Score <= best.Score {
			continue
		}
		var isMeant bool
		switch p.role {
		case note:
			// A mere mention counts only in a real note. In a data file it is a setting, no better than a variable.
			mayMention := p.ContentType != "data" && (isDoubtful || isCasual && !isRepository)
			isMeant = q.isSubjectOf(p) || mayMention && q.isWordOf(p)
		case documentation:
			isMeant = isDoubtful && q.isSubjectOf(p)
		}
		if isMeant {
			best = p
		}
	}
	return best
}

// isSubjectOf reports whether the query is the name of a passage's file, or one of its headings.
func (q *Query) isSubjectOf(p *Passage) bool {
	isQuery := func(text string) bool {
		return slices.EqualFunc(wordsOf(text), q.words, func(a, b word) bool { return a.stem == b.stem })
	}
	return isQuery(symbol.FileName(p.Source)) || slices.ContainsFunc(p.Chunk.Headings, isQuery)
}

// isWordOf reports whether a passage has the query's words, in its text, its headings or its path.
func (q *Query) isWordOf(p *Passage) bool {
	words := wordsOf(p.Text() + " " + p.Source + " " + strings.Join(p.Chunk.Headings, " "))
	for _, typed := range q.words {
		if !slices.ContainsFunc(words, func(w word) bool { return w.stem == typed.stem }) {
			return false
		}
	}
	return true
}
