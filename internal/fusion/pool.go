package fusion

import (
	"context"
	"math"
	"slices"
)

// candidate is a chunk with its value on every retriever: the spaces first,
// then keywords.
type candidate struct {
	Ref
	values    []float64
	relevance float64
}

// pool is the union of the retrievers' best chunks.
type pool struct {
	tops       [][]Match
	candidates []candidate
}

// gather takes each retriever's best chunks and has the others value them too.
func gather(ctx context.Context, retrievers []Retriever, depth int) (*pool, error) {
	p := &pool{tops: make([][]Match, len(retrievers))}
	var refs []Ref
	for i, r := range retrievers {
		var err error
		if p.tops[i], err = r.Top(ctx, depth); err != nil {
			return nil, err
		}
		for _, m := range p.tops[i] {
			refs = append(refs, m.Ref)
		}
	}
	slices.SortFunc(refs, Ref.compare)
	refs = slices.Compact(refs)

	width := len(retrievers)
	values := make([]float64, len(refs)*width)
	p.candidates = make([]candidate, len(refs))
	for i, ref := range refs {
		p.candidates[i] = candidate{Ref: ref, values: values[i*width : (i+1)*width]}
	}
	for i, r := range retrievers {
		if err := p.fill(ctx, i, r); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// fill sets every candidate's value on retriever i.
func (p *pool) fill(ctx context.Context, i int, r Retriever) error {
	known := make(map[Ref]float64, len(p.candidates))
	for _, m := range p.tops[i] {
		known[m.Ref] = m.Value
	}
	var missing []Ref
	for _, c := range p.candidates {
		if _, ok := known[c.Ref]; !ok {
			missing = append(missing, c.Ref)
		}
	}
	if len(missing) > 0 {
		values, err := r.Values(ctx, missing)
		if err != nil {
			return err
		}
		for j, ref := range missing {
			known[ref] = values[j]
		}
	}
	for _, c := range p.candidates {
		c.values[i] = known[c.Ref]
	}
	return nil
}

// settled reports whether no chunk outside the pool can beat the last of best.
// Such a chunk is at most as good as the last that each retriever returned.
func (p *pool) settled(s *scorer, best []candidate, depth int) bool {
	bound := make([]float64, len(p.tops))
	more := false
	for i, top := range p.tops {
		if len(top) >= depth {
			bound[i], more = top[len(top)-1].Value, true
		} else if i < len(s.baselines) {
			bound[i] = math.NaN()
		}
	}
	if !more {
		return true
	}
	last := best[len(best)-1].relevance
	if slices.ContainsFunc(p.candidates, func(c candidate) bool { return s.nearest(c.values) < 0 }) &&
		last < unembeddedShare*s.keyword(bound) {
		return false // there are chunks without vectors, which are scored apart
	}
	return last >= s.relevance(bound)
}
