package host

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/anole/anole/internal/fault"
)

// SearchAll searches several databases, each with its own model and reranker, and merges
// the hits by their calibrated scores. One that is busy or damaged costs only a warning.
func SearchAll(ctx context.Context, engines []*Engine, req SearchRequest) (*SearchReply, error) {
	if len(engines) == 1 {
		return engines[0].Search(ctx, req)
	}
	start := time.Now()
	replies, errs := make([]*SearchReply, len(engines)), make([]error, len(engines))
	var wg sync.WaitGroup
	for i, e := range engines {
		wg.Go(func() { replies[i], errs[i] = e.Search(ctx, req) })
	}
	wg.Wait()
	if !slices.Contains(errs, nil) {
		return nil, cmp.Or(cmp.Or(errs...), error(fault.Invalid("Name a database.", "there is nothing to search")))
	}
	all := &SearchReply{Query: req.Query, Warnings: []string{}, Results: []Result{}}
	for i, reply := range replies {
		name := engines[i].Database()
		if err := errs[i]; err != nil {
			if !slices.Contains([]string{fault.DatabaseBusy, fault.DatabaseDamaged, fault.DatabaseUnavailable, fault.ModeMismatch}, fault.From(err).Code) {
				return nil, err
			}
			all.warn("%s was not searched: %s", name, fault.Explain(err))
			continue
		}
		all.absorb(name, reply)
	}
	slices.SortStableFunc(all.Results, func(a, b Result) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Rank-b.Rank) })
	all.Results = all.Results[:min(len(all.Results), cmp.Or(req.TopK, defaultTopK))]
	for i := range all.Results {
		all.Results[i].Rank = i + 1
	}
	all.ResultsCount, all.SearchTimeMS = len(all.Results), millisecondsSince(start)
	return all, nil
}

func (r *SearchReply) absorb(database string, other *SearchReply) {
	if r.SearchMode == "" {
		r.SearchMode, r.RerankingStrategy = other.SearchMode, other.RerankingStrategy
	}
	if other.SearchMode != r.SearchMode {
		r.SearchMode = modeHybrid
	}
	if other.RerankingStrategy != r.RerankingStrategy {
		r.warn("%s: its reranking strategy was %s", database, other.RerankingStrategy)
	}
	for _, warning := range other.Warnings {
		r.warn("%s: %s", database, warning)
	}
	for _, result := range other.Results {
		result.Database = database
		r.Results = append(r.Results, result)
	}
}
