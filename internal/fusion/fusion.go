// Package fusion merges keyword and vector search into one ranking with a
// calibrated score. It knows nothing of how either search is done, so every
// backend ranks alike.
package fusion

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/anole/anole/internal/corpus"
)

// Ref identifies a chunk.
type Ref struct {
	Key   uint64
	Chunk int
}

func (r Ref) compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.Key, other.Key), cmp.Compare(r.Chunk, other.Chunk))
}

// Match is a chunk and its value on one signal.
type Match struct {
	Ref
	Value float64
}

// Retriever is one search for one query, with the query's filter applied.
type Retriever interface {
	// Top returns the n best chunks, best first. It returns fewer only if there
	// are no more.
	Top(ctx context.Context, n int) ([]Match, error)
	// Values returns the value of each of the chunks, which are in ascending
	// order. It is NaN for a chunk that has no vector.
	Values(ctx context.Context, chunks []Ref) ([]float64, error)
}

// Keywords is a keyword search. Its values are BM25 divided by the most that
// the query could score, so they lie in 0 to 1.
type Keywords struct {
	Retriever
	// Literal is the share of the query that is names, numbers and typos, which
	// embeddings blur.
	Literal float64
}

// Space is a search of one vector space. Its values are cosines.
type Space struct {
	Retriever
	// Count is the number of vectors in the space, and Sum the sum of their
	// cosines with the query. Both disregard the filter.
	Count int
	Sum   float64
}

// Rank returns the best chunks on the given searches; keywords may be nil.
//
// A chunk's score does not depend on which others were retrieved, and the
// searches are deepened until no chunk outside them could make the cut (Fagin's
// threshold algorithm). A greater limit therefore extends the same ranking.
func Rank(ctx context.Context, keywords *Keywords, spaces []Space, limit int) ([]corpus.Hit, error) {
	if limit <= 0 {
		return nil, nil
	}
	limit = min(limit, math.MaxInt32/depthGrowth)
	var retrievers []Retriever
	for _, s := range spaces {
		retrievers = append(retrievers, s.Retriever)
	}
	if keywords != nil {
		retrievers = append(retrievers, keywords.Retriever)
	}
	depth := limit
	if len(spaces) > 0 {
		depth = max(minDepth, 2*limit)
	}
	for ; ; depth *= depthGrowth {
		p, err := gather(ctx, retrievers, depth)
		if err != nil {
			return nil, err
		}
		s := newScorer(keywords, spaces, p.tops)
		for i := range p.candidates {
			p.candidates[i].relevance = s.relevance(p.candidates[i].values)
		}
		slices.SortFunc(p.candidates, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(b.relevance, a.relevance), a.compare(b.Ref))
		})
		best := p.candidates[:min(limit, len(p.candidates))]
		if len(retrievers) == 1 || depth >= maxDepth || p.settled(s, best, depth) {
			hits := make([]corpus.Hit, len(best))
			for i, c := range best {
				hits[i] = corpus.Hit{Key: c.Key, Chunk: c.Chunk, Score: s.calibrate(c.relevance), Parts: s.parts(c)}
			}
			return hits, nil
		}
	}
}
