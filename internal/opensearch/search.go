package opensearch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fusion"
)

// Search has the cluster propose candidates, and gives them the values that a local index would.
func (v *view) Search(ctx context.Context, q corpus.Query) ([]corpus.Hit, error) {
	clauses, err := v.filterClauses(q)
	if err != nil || v.head.Counts.Chunks == 0 {
		return nil, err
	}
	var hits []corpus.Hit
	switch {
	case q.Lookup != nil:
		hits, err = v.lookUp(q, clauses)
	case strings.TrimSpace(q.Text) == "":
		hits, err = v.rank(ctx, q, nil, clauses)
	default:
		hits, err = v.searchText(ctx, q, clauses)
	}
	if err != nil {
		return nil, err
	}
	return hits, v.loadPassages(hits[:min(len(hits), pageSize)])
}

func (v *view) searchText(ctx context.Context, q corpus.Query, admitted []object) ([]corpus.Hit, error) {
	k, err := v.keywords(q)
	if err != nil {
		return nil, err
	}
	search := fusion.TextSearch{
		Parsed:  k.parsed,
		Reading: k.Reading,
		Hybrid:  len(q.Vectors) > 0,
		Limit:   q.Limit,
		All:     func() ([]corpus.Hit, error) { return v.rank(ctx, q, k.among(admitted), admitted) },
		WithPhrases: func() ([]corpus.Hit, error) {
			quoted := slices.Concat(admitted, k.phrases())
			return v.rank(ctx, q, k.among(quoted), quoted)
		},
	}
	return search.Hits()
}

// rank ranks the chunks that pass the clauses. In a search by vectors alone, keywords is nil.
func (v *view) rank(
	ctx context.Context, q corpus.Query, keywords *fusion.Keywords, admitted []object,
) ([]corpus.Hit, error) {
	var spaces []fusion.Space
	for _, name := range slices.Sorted(maps.Keys(q.Vectors)) {
		spaces = append(spaces, v.space(name, q.Vectors[name], admitted))
	}
	return fusion.Rank(ctx, keywords, spaces, q.Limit, q.Explain)
}

// loadPassages fetches in two requests what the caller is about to read of each hit.
func (v *view) loadPassages(hits []corpus.Hit) error {
	var ids []string
	for _, h := range hits {
		ids = append(ids, idOf(kindChunk, h.Key, h.Chunk), idOf(kindEntry, h.Key, 0))
	}
	if err := v.load(ids...); err != nil {
		return err
	}
	for _, h := range hits {
		c, err := v.Chunk(h.Key, h.Chunk)
		if err != nil {
			return err
		}
		ids = append(ids, blocksOf(h.Key, c.Range)...)
	}
	return v.load(ids...)
}

// best returns up to n records by the cluster's score, without reading them.
func (v *view) best(query object, n int) (matches []fusion.Match, err error) {
	body := object{"sort": []string{"_score", "key", "n"}, "stored_fields": "_none_"}
	err = v.eachHit(v.ctx, query, body, n, func(h hit) bool {
		// The values that a hit was sorted by are its score, its key and its chunk.
		var values [3]float64
		for i := range min(len(h.Sort), len(values)) {
			values[i], _ = h.Sort[i].(float64)
		}
		ref := fusion.Ref{Key: uint64(values[1]), Chunk: int(values[2])}
		matches = append(matches, fusion.Match{Ref: ref, Value: values[0]})
		return true
	})
	return matches, err
}

// rescore returns the n best of some candidates by their exact values.
func rescore(ctx context.Context, r fusion.Retriever, candidates []fusion.Match, n int) ([]fusion.Match, error) {
	var refs []fusion.Ref
	for _, m := range candidates {
		refs = append(refs, m.Ref)
	}
	slices.SortFunc(refs, fusion.Ref.Compare)
	refs = slices.Compact(refs)
	values, err := r.Values(ctx, refs)
	if err != nil {
		return nil, err
	}
	matches := make([]fusion.Match, len(refs))
	for i, ref := range refs {
		matches[i] = fusion.Match{Ref: ref, Value: values[i]}
	}
	slices.SortStableFunc(matches, func(a, b fusion.Match) int { return cmp.Compare(b.Value, a.Value) })
	return matches[:min(n, len(matches))], nil
}

func idsOf(kind byte, refs []fusion.Ref) (ids []string) {
	for _, ref := range refs {
		ids = append(ids, idOf(kind, ref.Key, ref.Chunk))
	}
	return ids
}

// contexts returns the context of each chunk, and the first chunk of that context, by which it is stored.
func (v *view) contexts(refs []fusion.Ref) (firsts []fusion.Ref, contexts []*contextSums, err error) {
	// Most documents have one context, which then comes with their entry.
	var ids []string
	for _, ref := range refs {
		ids = append(ids, idOf(kindEntry, ref.Key, 0), idOf(kindContext, ref.Key, 0))
	}
	if err := v.load(ids...); err != nil {
		return nil, nil, err
	}
	for _, ref := range refs {
		e, err := v.Entry(ref.Key)
		if err != nil {
			return nil, nil, err
		}
		ref.Chunk, _ = fusion.Context(ref.Chunk, max(1, e.Chunks))
		firsts = append(firsts, ref)
	}
	contexts, err = loadAll[contextSums](v, idsOf(kindContext, firsts))
	return firsts, contexts, err
}
