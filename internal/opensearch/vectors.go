package opensearch

import (
	"context"
	"math"
	"slices"

	"github.com/anole/anole/internal/fusion"
)

// maxNeighbours is the most that a k-NN query gives.
const maxNeighbours = 10_000

// vectors is the [fusion.Vectors] for a query's vector in one space.
type vectors struct {
	*view
	name     string
	query    []float32
	admitted []object
	// decoded has the vectors of each chunk that has been read.
	decoded map[fusion.Ref][][]float32
}

func (v *view) space(name string, query []float32, admitted []object) fusion.Space {
	return fusion.Space{
		Vectors: &vectors{v, name, query, admitted, map[fusion.Ref][][]float32{}},
		Count:   v.head.Totals.Vectors[name],
		Sum:     dot(query, v.head.Totals.Sums[name]),
		Name:    name,
	}
}

func dot[T float32 | float64](a []float32, b []T) (sum float64) {
	for i := range min(len(a), len(b)) {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func addTo(sum, v []float32, weight float32) []float32 {
	sum = append(sum, make([]float32, max(0, len(v)-len(sum)))...)
	for i, x := range v {
		sum[i] += weight * x
	}
	return sum
}

func (r *vectors) Top(ctx context.Context, n int) ([]fusion.Match, error) {
	if !slices.Contains(r.head.Fields, vectorField(r.name, len(r.query))) {
		return nil, nil
	}
	if err := r.ensurePoint(ctx); err != nil {
		return nil, err
	}
	// The index has rounded vectors, and a chunk may have several, so more are taken than are wanted.
	for k := n + n/2 + 16; ; k *= 4 {
		candidates, err := r.best(r.nearest(k), k)
		if err != nil {
			return nil, err
		}
		top, err := rescore(ctx, r, candidates, n)
		if err != nil || len(top) == n || len(candidates) < k {
			return top, err
		}
	}
}

// nearest returns a query for the k nearest vectors. The filters go inside the k-NN query, so that it finds k that
// pass them. Beyond what such a query can give, a script scores every vector.
func (r *vectors) nearest(k int) object {
	field := vectorField(r.name, len(r.query))
	clauses := slices.Clone(r.admitted)
	if len(r.hidden) > 0 {
		clauses = append(clauses, boolean("must_not", r.hidden...))
	}
	if k > maxNeighbours {
		params := object{"field": field, "query_value": r.query, "space_type": "innerproduct"}
		return object{"script_score": object{
			"query":  boolean("filter", append(clauses, object{"exists": object{"field": field}})...),
			"script": object{"lang": "knn", "source": "knn_score", "params": params},
		}}
	}
	search := object{"vector": r.query, "k": k}
	if len(clauses) > 0 {
		search["filter"] = boolean("filter", clauses...)
	}
	return object{"knn": object{field: search}}
}

// each returns a value for each chunk that has vectors in the space, and NaN for the others.
func (r *vectors) each(refs []fusion.Ref, value func([][]float32) float64) ([]float64, error) {
	fresh := slices.DeleteFunc(slices.Clone(refs), func(ref fusion.Ref) bool { return r.decoded[ref] != nil })
	chunks, err := loadAll[chunk](r.view, idsOf(kindChunk, fresh))
	if err != nil {
		return nil, err
	}
	for i, c := range chunks {
		at := slices.IndexFunc(c.Embeddings, func(e embedding) bool { return e.Space == r.name })
		if at >= 0 {
			r.decoded[fresh[i]] = c.Embeddings[at].vectors()
		}
	}
	values := make([]float64, len(refs))
	for i, ref := range refs {
		values[i] = math.NaN()
		if r.decoded[ref] != nil {
			values[i] = value(r.decoded[ref])
		}
	}
	return values, nil
}

func (r *vectors) Values(_ context.Context, refs []fusion.Ref) ([]float64, error) {
	return r.each(refs, func(windows [][]float32) float64 {
		nearest := -1.0
		for _, v := range windows {
			nearest = max(nearest, dot(r.query, v))
		}
		return min(nearest, 1)
	})
}

func (r *vectors) Likeness(_ context.Context, guides []fusion.Match, refs []fusion.Ref) ([]float64, error) {
	var sum []float32
	for _, guide := range guides {
		// A guide is one of the candidates, whose vectors have been read.
		for _, v := range r.decoded[guide.Ref] {
			sum = addTo(sum, v, float32(guide.Value)/float32(len(r.decoded[guide.Ref])))
		}
	}
	return r.each(refs, func(windows [][]float32) (mean float64) {
		for _, v := range windows {
			mean += dot(sum, v) / float64(len(windows))
		}
		return mean
	})
}
