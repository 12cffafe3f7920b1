package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/anole/anole/internal/fault"
)

// All searches several databases, each with its own model and reranker, and merges the hits by their calibrated scores.
// A database that is busy or damaged is left out with a warning.
func All(ctx context.Context, searchers []*Searcher, req Request) (*Reply, error) {
	started := time.Now()
	if len(searchers) == 0 {
		return nil, fault.Invalid("Name a database.", "there is nothing to search")
	}
	if err := req.Check(); err != nil {
		return nil, err
	}
	req.Query = strings.ToValidUTF8(req.Query, " ")
	reply, err := searchEach(ctx, searchers, req)
	if err != nil {
		return nil, err
	}
	reply.finish(req, started)
	return reply, nil
}

func searchEach(ctx context.Context, searchers []*Searcher, req Request) (*Reply, error) {
	if len(searchers) == 1 {
		return searchers[0].search(ctx, req)
	}
	replies := make([]*Reply, len(searchers))
	errs := make([]error, len(searchers))
	var wg sync.WaitGroup
	for i, s := range searchers {
		wg.Go(func() { replies[i], errs[i] = s.search(ctx, req) })
	}
	wg.Wait()
	if !slices.Contains(errs, nil) {
		return nil, errs[0]
	}

	all := &Reply{Query: req.Query, Warnings: []string{}, Results: []Result{}}
	for i, reply := range replies {
		name := searchers[i].Access.Home.String()
		err := errs[i]
		switch {
		case err == nil:
			all.add(name, reply)
		case req.SimilarTo != "" && fault.Is(err, fault.NotFound):
			all.warn("%s was not searched, because similar_to works within the database that has the document", name)
		case slices.Contains(toleratedFaults, fault.From(err).Code):
			all.warn("%s was not searched: %s", name, fault.Explain(err))
		default:
			return nil, err
		}
	}
	all.merge(req)
	return all, nil
}

// toleratedFaults are the errors of one database that need not keep the others from answering.
var toleratedFaults = []string{
	fault.DatabaseBusy, fault.DatabaseDamaged, fault.DatabaseUnavailable, fault.ModeMismatch,
}

// add appends the reply of one database, with its hits and warnings marked by the database's name.
func (r *Reply) add(database string, other *Reply) {
	if r.SearchMode == "" {
		r.SearchMode = other.SearchMode
		r.RerankingStrategy = other.RerankingStrategy
	}
	if other.SearchMode != r.SearchMode {
		r.SearchMode = modeHybrid
	}
	if other.RerankingStrategy != r.RerankingStrategy {
		r.warn("%s: its reranking strategy was %s", database, other.RerankingStrategy)
	}
	for _, warning := range other.Warnings {
		if warning != other.Advice {
			r.warn("%s: %s", database, warning)
		}
	}
	r.Advice = cmp.Or(r.Advice, other.Advice)
	r.Results = appendFrom(database, r.Results, other.Results)
	r.Further = appendFrom(database, r.Further, other.Further)
	r.Expansions = union(r.Expansions, other.Expansions)
	r.Corrections = union(r.Corrections, other.Corrections)
	r.Unread = append(r.Unread, other.Unread...)
}

func appendFrom(database string, all, results []Result) []Result {
	for _, result := range results {
		result.Database = database
		all = append(all, result)
	}
	return all
}

// merge puts the hits of all databases in order, and keeps a reply within the bounds that each of theirs had.
func (r *Reply) merge(req Request) {
	order := func(a, b Result) int {
		if req.Sort == byDate {
			return cmp.Or(strings.Compare(b.Document.Date, a.Document.Date), a.Rank-b.Rank)
		}
		return cmp.Or(cmp.Compare(b.Score, a.Score), a.Rank-b.Rank)
	}
	slices.SortStableFunc(r.Results, order)

	quoted := min(len(r.Results), req.limit())
	if req.isBrief() && quoted > 0 {
		quoted = worthQuotingAmong(r.Results, req.Sort == byDate)
	}
	r.Further = slices.Concat(r.Results[quoted:], r.Further)
	slices.SortStableFunc(r.Further, order)
	r.Further = r.Further[:min(len(r.Further), cmp.Or(req.Further, req.limit()-quoted))]
	r.Results = r.Results[:quoted]

	// One database's advice on finding nothing is of no use if another has found something.
	if quoted > 0 {
		r.Advice = ""
	}
	r.warn("%s", r.Advice)
}

// worthQuotingAmong returns how many of the first results a brief reply keeps.
func worthQuotingAmong(results []Result, isByDate bool) int {
	room := quotedBytes - len(results[0].Text) - citingBytes
	for n := 1; n < len(results); n++ {
		room -= len(results[n].Text) + citingBytes
		if room < 0 || !isByDate && results[n].Score < worthQuoting(results[0].Score) {
			return n
		}
	}
	return len(results)
}
