package fusion

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/anole/anole/internal/corpus"
)

// candidate is a chunk and what is known of it.
type candidate struct {
	Ref
	// keyword is the chunk's own keyword value, and context that of its [Context].
	keyword, context float64
	// space is the index of the space in which the chunk is most similar to the query, or noSpace.
	space int
	// cosine is the chunk's value in that space, and vector is the same on the scale that all models share.
	cosine, vector float64
	// relevance is the mix of the signals, including feedback.
	feedback, relevance float64
}

// noSpace is the space of a chunk that has no vector.
const noSpace = -1

func (c *candidate) hasVector() bool { return c.space != noSpace }

// pool is the union of the retrievers' best chunks, in ascending order.
type pool struct {
	refs       []Ref
	candidates []candidate
	// tops and values have an entry for each retriever: the spaces first, then keywords.
	tops   [][]Match
	values [][]float64
	// contexts has the keyword value of each chunk's context, if the search uses contexts.
	contexts []float64
	// complete says that no retriever has any more.
	complete bool
}

// gather takes each retriever's best chunks and has the others value them too.
func gather(ctx context.Context, keywords *Keywords, spaces []Space, depth int) (*pool, error) {
	var retrievers []Retriever
	for _, s := range spaces {
		retrievers = append(retrievers, s.Vectors)
	}
	if keywords != nil {
		retrievers = append(retrievers, keywords.Words)
	}

	p := &pool{complete: true}
	for _, r := range retrievers {
		top, err := r.Top(ctx, depth)
		if err != nil {
			return nil, err
		}
		p.tops = append(p.tops, top)
		p.complete = p.complete && len(top) < depth
		p.refs = slices.Grow(p.refs, len(top))
		for _, m := range top {
			p.refs = append(p.refs, m.Ref)
		}
	}
	slices.SortFunc(p.refs, Ref.Compare)
	p.refs = slices.Compact(p.refs)
	p.candidates = make([]candidate, len(p.refs))
	for i, ref := range p.refs {
		p.candidates[i].Ref = ref
	}

	for i, r := range retrievers {
		values, err := p.valuesOn(ctx, r, p.tops[i])
		if err != nil {
			return nil, err
		}
		p.values = append(p.values, values)
	}
	if !keywords.useContexts(spaces) {
		return p, nil
	}
	return p, p.addContexts(ctx, keywords, spaces)
}

// addContexts sets the keyword value of each candidate's context. A picture keeps its own value: contexts are
// normalised by their mean length, so the few words of pictures would change how passages rank.
func (p *pool) addContexts(ctx context.Context, keywords *Keywords, spaces []Space) error {
	p.contexts = slices.Clone(p.values[len(spaces)])
	var passages []Ref
	var places []int
	for i, ref := range p.refs {
		if !p.isPicture(i, spaces) {
			passages = append(passages, ref)
			places = append(places, i)
		}
	}
	contexts, err := keywords.Contexts(ctx, passages)
	for i, value := range contexts {
		p.contexts[places[i]] = value
	}
	return err
}

func (p *pool) isPicture(i int, spaces []Space) bool {
	for j, space := range spaces {
		if space.hasPictures() && !math.IsNaN(p.values[j][i]) {
			return true
		}
	}
	return false
}

// valuesOn returns a retriever's value for each chunk of the pool. Those of its own best chunks are known already, so
// it is asked only for the others.
func (p *pool) valuesOn(ctx context.Context, r Retriever, top []Match) ([]float64, error) {
	values := make([]float64, len(p.refs))
	known := make([]bool, len(p.refs))
	for _, m := range top {
		i, _ := slices.BinarySearchFunc(p.refs, m.Ref, Ref.Compare)
		values[i] = m.Value
		known[i] = true
	}
	var missing []Ref
	for i, ref := range p.refs {
		if !known[i] {
			missing = append(missing, ref)
		}
	}
	if len(missing) == 0 {
		return values, nil
	}
	rest, err := r.Values(ctx, missing)
	if err != nil {
		return nil, err
	}
	for i := range values {
		if !known[i] {
			values[i] = rest[0]
			rest = rest[1:]
		}
	}
	return values, nil
}

// best returns up to n candidates that are not among placed, best first.
func (p *pool) best(n int, placed []corpus.Hit) []*candidate {
	best := make([]*candidate, len(p.candidates))
	for i := range best {
		best[i] = &p.candidates[i]
	}
	for _, hit := range placed {
		if i, ok := slices.BinarySearchFunc(p.refs, Ref{hit.Key, hit.Chunk}, Ref.Compare); ok {
			best[i] = nil
		}
	}
	best = slices.DeleteFunc(best, func(c *candidate) bool { return c == nil })
	slices.SortFunc(best, func(a, b *candidate) int {
		order := cmp.Compare(b.relevance, a.relevance)
		if order != 0 {
			return order
		}
		return a.Compare(b.Ref)
	})
	return best[:min(n, len(best))]
}
