// Package rank finds the tools for a request by their meaning and by their keywords. Begin with [Set.Search].
//
// It does not use the engine's hybrid ranking, which is made for passages. A request shares few words with the one-line
// description of its tool, and many with other tools by chance. So here the embedding model decides the score
// (meaning.go), and keywords only add a bonus (keywords.go).
package rank

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

const (
	// keywordBonus is what a perfect match of keywords adds to a tool's similarity.
	keywordBonus = 0.4
	// keywordDepth is the least number of tools that get that bonus.
	keywordDepth = 100
)

// A Group is one server's tools. Their vectors are cached on disk under Key, or in memory if that is empty.
type Group struct {
	Key   string
	Tools []Tool
}

// A Set is a list of tools that can be searched. It is indexed at its first search, and is safe for concurrent use.
type Set struct {
	model    *Model
	groups   []Group
	language func() *analysis.Language

	// building guards the fields below. It is a lock that a cancelled search can stop waiting for.
	building *semaphore.Weighted
	keywords *keywordIndex
	// meanings has the vectors of each tool, from the model with the id embeddedBy.
	meanings   []meaning
	embeddedBy string
}

// NewSet returns a set of the groups' tools. It does no work yet.
func NewSet(model *Model, groups []Group) *Set {
	language := sync.OnceValue(func() *analysis.Language { return languageOf(groups) })
	return &Set{model: model, groups: groups, language: language, building: semaphore.NewWeighted(1)}
}

// languageOf detects the tools' language from all their descriptions together, because one is too short to tell.
func languageOf(groups []Group) *analysis.Language {
	var sample strings.Builder
	for _, g := range groups {
		for _, t := range g.Tools {
			sample.WriteString(t.Description[:min(len(t.Description), 200)] + "\n")
		}
	}
	return analysis.Detect(sample.String())
}

// A Hit is a tool that was found. Its Index counts through the tools of all the groups.
type Hit struct {
	Index int
	// Score lies in 0 to 1, on the scale of a cosine: unrelated text is near 0.
	Score float64
}

// Search returns the best tools first. If the embedding model could not be used, noModel says why, and the tools are
// ranked by keywords alone.
func (s *Set) Search(ctx context.Context, text string, limit int) (hits []Hit, noModel string, err error) {
	text = clip(text)
	keywords, err := s.keywordIndex(ctx)
	if err != nil {
		return nil, "", err
	}
	matches, err := keywords.search(ctx, text, max(limit, keywordDepth))
	if err != nil {
		return nil, "", err
	}
	scores, err := s.byMeaning(ctx, text)
	if err != nil {
		for _, match := range matches {
			// A request seldom has many of its tool's words, so the square root lets a few of them pass the threshold.
			hits = append(hits, Hit{match.Index, math.Sqrt(match.Score)})
		}
		return best(hits, limit), fault.Explain(err), ctx.Err()
	}
	for _, match := range matches {
		scores[match.Index] += keywordBonus * match.Score
	}
	for i, score := range scores {
		hits = append(hits, Hit{i, score})
	}
	return best(hits, limit), "", nil
}

// best returns the highest hits in order, with their scores rounded for display.
func best(hits []Hit, limit int) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	hits = hits[:min(limit, len(hits))]
	for i := range hits {
		hits[i].Score = min(1, math.Round(hits[i].Score*1e4)/1e4)
	}
	return hits
}

// keywordIndex returns the index of the tools' words, which the first call builds.
func (s *Set) keywordIndex(ctx context.Context) (_ *keywordIndex, err error) {
	if err := s.building.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.building.Release(1)
	if s.keywords == nil {
		s.keywords, err = newKeywordIndex(ctx, s.groups, s.language())
	}
	return s.keywords, err
}

// byMeaning returns the similarity of every tool.
func (s *Set) byMeaning(ctx context.Context, text string) ([]float64, error) {
	model, request, err := s.model.query(ctx, text)
	if err != nil {
		return nil, err
	}
	meanings, err := s.embed(ctx, model)
	if err != nil {
		return nil, err
	}
	return similarities(meanings, request), nil
}

// embed returns the vectors of all tools, which the first call with each model makes.
func (s *Set) embed(ctx context.Context, model sdk.Model) (all []meaning, _ error) {
	if err := s.building.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.building.Release(1)
	if s.meanings != nil && s.embeddedBy == model.ID {
		return s.meanings, nil
	}
	for _, g := range s.groups {
		embed := func(inputs []sdk.Input) (vectors, error) { return s.model.embed(ctx, model, g.Key, inputs) }
		meanings, err := meaningsOf(g, s.language(), embed)
		if err != nil {
			return nil, err
		}
		all = append(all, meanings...)
	}
	s.meanings = all
	s.embeddedBy = model.ID
	return all, nil
}
