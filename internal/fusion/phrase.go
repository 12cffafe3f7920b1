package fusion

import (
	"cmp"
	"slices"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
)

// TextSearch is a search whose query has text. It decides whether the phrases that the text quotes are demanded.
// People quote to find exact words, but also to cite a term in a question whose answer may put it otherwise.
type TextSearch struct {
	Parsed analysis.Query
	// Reading records whether the phrases were missing or only preferred, and is given to every hit.
	Reading *corpus.Reading
	Hybrid  bool
	Limit   int
	// All ranks the chunks that the filter admits, and WithPhrases those of them that hold every phrase.
	All, WithPhrases func() ([]corpus.Hit, error)
}

// Hits returns the ranking.
func (s TextSearch) Hits() ([]corpus.Hit, error) {
	hits, err := s.rank()
	for i := range hits {
		hits[i].Reading = s.Reading
	}
	return hits, err
}

func (s TextSearch) rank() ([]corpus.Hit, error) {
	if len(s.Parsed.Phrases) == 0 {
		return s.All()
	}
	exact, err := s.WithPhrases()
	if err != nil {
		return nil, err
	}
	s.Reading.PhraseMissing = len(exact) == 0
	// A query that is nothing but phrases can only mean them. If they are missing, vectors may find a paraphrase.
	if s.Parsed.Unquoted == 0 && (len(exact) > 0 || !s.Hybrid) {
		return exact, nil
	}
	all, err := s.All()
	if err != nil {
		return nil, err
	}
	if s.Parsed.Unquoted < proseWords && answers(exact, all) {
		return exact, nil
	}
	s.Reading.PhraseRelaxed = true
	return prefer(exact, all, s.Limit), nil
}

// answers reports whether the best hit with the phrases is relevant, or as good as any other.
func answers(exact, all []corpus.Hit) bool {
	if len(exact) == 0 {
		return false
	}
	return len(all) == 0 || exact[0].Score >= min(relevantScore, all[0].Score)
}

// prefer merges two rankings, and raises the odds of the hits that have the phrases.
func prefer(exact, all []corpus.Hit, limit int) []corpus.Hit {
	for i := range exact {
		hit := &exact[i]
		raised := Logistic(LogOdds(hit.Score) + phraseLogOdds)
		// A phrase helps a hit to overtake others, but makes the query no better answered than it was.
		if len(all) > 0 {
			raised = min(raised, max(hit.Score, all[0].Score))
		}
		if hit.Parts != nil {
			hit.Parts["phrase"] = raised - hit.Score
		}
		hit.Score = raised
	}
	hits := slices.Concat(exact, all)
	slices.SortStableFunc(hits, func(a, b corpus.Hit) int { return cmp.Compare(b.Score, a.Score) })
	seen := make(map[Ref]bool, len(hits))
	hits = slices.DeleteFunc(hits, func(hit corpus.Hit) bool {
		ref := Ref{hit.Key, hit.Chunk}
		repeated := seen[ref]
		seen[ref] = true
		return repeated
	})
	return hits[:min(len(hits), max(limit, 0))]
}
