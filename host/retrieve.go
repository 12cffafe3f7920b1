package host

import (
	"context"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fusion"
)

// retrieve returns the wanted number of hits, if there are so many.
func retrieve(ctx context.Context, db backend.Reader, q corpus.Query, req SearchRequest, wanted int) ([]corpus.Hit, error) {
	if err := db.Prefetch(backend.Wanted{DocIDs: req.DocIDs}); err != nil {
		return nil, err
	}
	for _, id := range req.DocIDs {
		if entry, err := db.Find(id); err != nil {
			return nil, err
		} else if entry != nil {
			q.Only = append(q.Only, entry.Key)
		}
	}
	if slices.Sort(q.Only); req.DocIDs != nil && len(q.Only) == 0 {
		return nil, nil
	}
	q.Only = slices.Compact(q.Only)
	for ; ; q.Limit *= 4 {
		hits, err := db.Search(ctx, q)
		if err != nil {
			return nil, err
		} else if !req.OnePerDocument {
			return spread(db, hits, wanted)
		}
		exhausted, seen := len(hits) < q.Limit || q.Limit > 16*maxTopK, map[uint64]int{}
		hits = slices.DeleteFunc(hits, func(h corpus.Hit) bool {
			seen[h.Key]++
			return seen[h.Key] > 1
		})
		if exhausted || len(hits) >= wanted {
			return hits[:min(len(hits), wanted)], nil
		}
	}
}

// spread takes limit of the hits, and makes repeats give way to other passages.
func spread(db backend.Reader, hits []corpus.Hit, limit int) ([]corpus.Hit, error) {
	order, err := fusion.Spread(hits, limit, func(i int) (string, error) {
		chunk, err := db.Chunk(hits[i].Key, hits[i].Chunk)
		if err != nil {
			return "", err
		}
		return db.Text(hits[i].Key, chunk.Range)
	})
	return pick(hits, order), err
}

func pick[T any](items []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = items[index]
	}
	return picked
}
