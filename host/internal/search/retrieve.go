package search

import (
	"context"
	"slices"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fusion"
)

// depth is how many candidates are retrieved.
func (q *search) depth() int { return q.choiceDepth() + q.req.Further }

// choiceDepth is how many candidates the results are chosen from. It leaves out [Request.Further], so that asking for
// more hits does not change which are quoted.
func (q *search) choiceDepth() int {
	if q.strategy == config.NoReranker {
		return q.plainDepth()
	}
	return max(q.plainDepth(), rerankDepth(q.req.limit()))
}

// plainDepth is the depth of a search that is not reranked.
func (q *search) plainDepth() int {
	depth := q.req.limit()
	if q.req.isBrief() {
		depth = briefDepth
	}
	if q.req.Sort == byDate {
		depth = max(depth, dateDepth)
	}
	return depth
}

// retrieve has the backend search, and returns the candidates in the order in which to show them.
func (q *search) retrieve(ctx context.Context, db backend.Reader) ([]*candidate, error) {
	query, possible, err := q.restrict(db)
	if !possible || err != nil {
		return nil, err
	}
	find := q.retrieveCode
	// The rules for code read a query's words, and a search by a document or a picture has none.
	if q.req.SimilarTo != "" || q.req.Image != "" {
		find = q.candidates
	}
	candidates, err := find(ctx, db, query)
	if err != nil {
		return nil, err
	}

	if q.req.OnePerDocument {
		candidates = firstOfEach(candidates, func(c *candidate) uint64 { return c.Key })
		return candidates[:min(len(candidates), q.depth())], nil
	}
	if q.req.isBrief() {
		candidates, err = foldDuplicates(db, candidates)
		if err != nil {
			return nil, err
		}
	}
	// diversify treats each stretch of chunks in a document with pages as a document of its own. Only a loaded chunk
	// shows whether it has pages.
	for _, c := range candidates {
		if fusion.StretchOf(c.Chunk) == 0 {
			continue
		}
		if err := c.loadChunk(db); err != nil {
			return nil, err
		}
	}
	return diversify(candidates, q.depth(), func(c *candidate) error { return c.loadText(db) })
}

// candidates returns the backend's hits, and notes how the query was read and whether the best is relevant.
func (q *search) candidates(ctx context.Context, db backend.Reader, query corpus.Query) ([]*candidate, error) {
	hits, err := q.hits(ctx, db, query)
	if len(hits) == 0 || err != nil {
		return nil, err
	}
	q.reading = hits[0].Reading
	candidates := candidatesOf(hits)
	if err := load(db, candidates[:1]); err != nil {
		return nil, err
	}
	q.isRelevant, err = q.isAnswer(db, candidates[0])
	return candidates, err
}

// firstOfEach removes the items that have the key of an earlier one.
func firstOfEach[T any, K comparable](items []T, keyOf func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		key := keyOf(item)
		isRepeated := seen[key]
		seen[key] = true
		return isRepeated
	})
}

// restrict returns the query with its filters. It reports false if no document can pass them.
func (q *search) restrict(db backend.Reader) (query corpus.Query, possible bool, err error) {
	query = q.query
	for space := range query.Vectors {
		if db.State().Settings.Models[space] != q.snapshot.Settings.Models[space] {
			return query, false, errChanged
		}
	}
	q.filter, err = lookup.Narrow(db, q.Access, q.req.filter())
	if err != nil {
		return query, false, err
	}
	query.Filter = q.filter.Filter
	// diversify looks some way past the hits that it returns, so more are fetched. Those spare hits also serve a
	// reranker. Fetching spare ones beyond the reranker's depth too would cost the backend a second pass.
	query.Limit = max(fusion.Reach(q.plainDepth()), q.choiceDepth()) + q.req.Further
	query.Only = q.filter.Only
	query.Except = q.filter.Except

	if q.example != nil {
		// The example was found in an earlier view, and may have another key by now.
		own, err := keysOf(db, []string{string(q.example.DocID)})
		if err != nil {
			return query, false, err
		}
		query.Except = union(query.Except, own)
		slices.Sort(query.Except)
	}
	if q.req.DocIDs == nil {
		return query, true, nil
	}
	query.Only, err = keysOf(db, q.req.DocIDs)
	query.Only = slices.DeleteFunc(query.Only, func(key uint64) bool { return !q.filter.Admits(key) })
	return query, len(query.Only) > 0, err
}

// keysOf returns, in order, the keys of the documents with some ids.
func keysOf(db backend.Reader, docIDs []string) (keys []uint64, _ error) {
	if err := db.Prefetch(backend.Wanted{DocIDs: docIDs}); err != nil {
		return nil, err
	}
	for _, id := range docIDs {
		entry, err := db.Find(id)
		if err != nil {
			return nil, err
		}
		if entry != nil {
			keys = append(keys, entry.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

// hits searches once or, for one hit from each document, ever deeper until there are enough.
func (q *search) hits(ctx context.Context, db backend.Reader, query corpus.Query) ([]corpus.Hit, error) {
	const growth = 4
	for {
		hits, err := db.Search(ctx, query)
		if err != nil || !q.req.OnePerDocument {
			return hits, err
		}
		exhausted := len(hits) < query.Limit || query.Limit > maxSearchDepth
		hits = firstOfEach(hits, func(h corpus.Hit) uint64 { return h.Key })
		if exhausted || len(hits) >= q.depth() {
			return hits[:min(len(hits), q.depth())], nil
		}
		query.Limit *= growth
	}
}
