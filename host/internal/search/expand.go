package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

const (
	// maxAlternatives bounds the work, as each is a search of its own.
	maxAlternatives = 4
	// expandDeadline is how long a search waits for its expander.
	expandDeadline = 10 * time.Second
)

// expand prepares a search for each wording that the database's expander gives. If that fails, there is a warning.
func (q *search) expand(ctx context.Context) error {
	name := q.snapshot.Config.Expander.Plugin()
	if name == "" || name == config.NoExpander || q.req.Query == "" || q.req.Image != "" {
		return nil
	}
	wordings, err := q.callExpander(ctx)
	if err != nil {
		q.reply.warn("the query is not expanded: %s", fault.Explain(err))
		return ctx.Err()
	}
	slices.SortStableFunc(wordings, func(a, b sdk.Alternative) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, wording := range wordings {
		isNew := wording.Query != q.req.Query && !slices.Contains(q.reply.Expansions, wording.Query)
		if !isNew || len(q.alternatives) == maxAlternatives {
			continue
		}
		// The alternative gets a reply of its own, since its warnings would only repeat those of the query.
		other := &search{Searcher: q.Searcher, req: q.req, snapshot: q.snapshot, strategy: q.strategy}
		other.reply = &Reply{SearchMode: q.reply.SearchMode}
		other.req.Query = wording.Query
		other.weight = wording.Weight
		if err := other.req.Check(); err != nil {
			q.reply.warn("an alternative to the query was left out: %v", err)
			continue
		}
		if err := other.parse(ctx); err != nil {
			return err
		}
		q.alternatives = append(q.alternatives, other)
		q.reply.Expansions = append(q.reply.Expansions, wording.Query)
	}
	return nil
}

func (q *search) callExpander(ctx context.Context) ([]sdk.Alternative, error) {
	stage, err := q.snapshot.Plugins.Resolve(sdk.KindExpander, q.snapshot.Config.Expander)
	if err != nil {
		return nil, err
	}
	q.reply.warn("%s", stage.Warning)
	stage.Limits.Timeout = cmp.Or(stage.Limits.Timeout, expandDeadline)
	results, err := q.snapshot.Plugins.Expand(ctx, stage.Plugin, []string{q.req.Query})
	if err != nil {
		return nil, err
	}
	return results[0].Alternatives, results[0].Err
}

// retrieveAll returns the candidates of the query and of its alternatives. A chunk has the best of its scores.
func (q *search) retrieveAll(ctx context.Context, db backend.Reader) ([]*candidate, error) {
	if len(q.alternatives) == 0 {
		return q.retrieve(ctx, db)
	}
	// The expander has recognised a term of the query, so it must not be corrected as a typo if no document has it.
	q.query.Fuzzy = false
	all, err := q.retrieve(ctx, db)
	if err != nil {
		return nil, err
	}
	capScores(all)
	for _, other := range q.alternatives {
		found, err := other.retrieve(ctx, db)
		if err != nil {
			return nil, err
		}
		capScores(found)
		for _, c := range found {
			c.Score *= other.weight
			c.explain("alternative_weight", other.weight)
		}
		if len(found) > 0 && (len(all) == 0 || found[0].Score > all[0].Score) {
			// This wording has the best hit so far, so it is probably the documents' own. The reranker is given it.
			q.words = other.words
		}
		q.isRelevant = q.isRelevant || other.isRelevant
		q.reading = joinReadings(q.reading, other.reading)
		all = q.merge(all, found)
	}
	return all, nil
}

// merge returns the best of two lists of candidates, without repeats.
func (q *search) merge(some, others []*candidate) []*candidate {
	all := slices.Concat(some, others)
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(b.Score, a.Score) })
	if q.req.OnePerDocument {
		all = firstOfEach(all, func(c *candidate) uint64 { return c.Key })
	} else {
		all = distinct(all)
	}
	return all[:min(len(all), q.depth())]
}

// joinReadings returns a reading with the words of both, so that either wording is highlighted. Either may be nil.
func joinReadings(first, second *corpus.Reading) *corpus.Reading {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}
	joined := *first
	joined.Words = map[string]corpus.Word{}
	maps.Copy(joined.Words, second.Words)
	maps.Copy(joined.Words, first.Words)
	joined.Corrections = union(first.Corrections, second.Corrections)
	return &joined
}

// union returns the items of two lists in order, each once.
func union[T comparable](a, b []T) []T {
	return firstOfEach(slices.Concat(a, b), func(item T) T { return item })
}
