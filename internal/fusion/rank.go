package fusion

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/anole/anole/internal/bm25"
	"github.com/anole/anole/internal/corpus"
)

// Ref identifies a chunk.
type Ref struct {
	Key   uint64
	Chunk int
}

// Compare orders by key, and then by chunk.
func (r Ref) Compare(other Ref) int {
	if r.Key != other.Key {
		return cmp.Compare(r.Key, other.Key)
	}
	return cmp.Compare(r.Chunk, other.Chunk)
}

// Match is a chunk and its value on one signal.
type Match struct {
	Ref
	Value float64
}

// Hits returns the matches of a search that is not fused, with their values as the scores.
func Hits(matches []Match) (hits []corpus.Hit) {
	for _, m := range matches {
		hits = append(hits, corpus.Hit{Key: m.Key, Chunk: m.Chunk, Score: m.Value})
	}
	return hits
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

// Words is a keyword retriever, which can also judge what surrounds a chunk.
type Words interface {
	Retriever
	// Contexts returns the value of the whole text of each chunk's [Context].
	Contexts(ctx context.Context, chunks []Ref) ([]float64, error)
}

// Vectors is a vector retriever, which can also compare chunks with each other.
type Vectors interface {
	Retriever
	// Likeness returns each chunk's product with the sum of the guides' vectors,
	// which are weighted by their values. It is NaN for a chunk that has no vector.
	Likeness(ctx context.Context, guides []Match, chunks []Ref) ([]float64, error)
}

// Context returns the chunks from first up to end that count as the
// surroundings of one of a document's count chunks. That is the document, or an
// equal part of a long one, since a book is about too much to speak for a page.
func Context(chunk, count int) (first, end int) {
	parts := (count + contextChunks - 1) / contextChunks
	part := chunk * parts / count
	return (part*count + parts - 1) / parts, ((part+1)*count + parts - 1) / parts
}

// Keywords is a keyword search. Its values are BM25 divided by the most that
// the query could score, so they lie in 0 to 1.
type Keywords struct {
	Words
	bm25.Traits
}

// useContexts reports whether chunks are also judged by their contexts. A keyword search alone saves that work,
// unless the query is a paragraph, whose words are spread over a whole document.
func (k *Keywords) useContexts(spaces []Space) bool {
	return k != nil && (len(spaces) > 0 || k.Paragraph)
}

// Space is a search of one vector space. Its values are cosines.
type Space struct {
	Vectors
	// Count is the number of vectors in the space, and Sum the sum of their
	// cosines with the query. Both disregard the filter.
	Count int
	Sum   float64
	// Name says what the vectors were made from, as [corpus.TextSpace] does.
	Name string
}

// hasPictures reports whether the vectors stand for pictures, by their pixels or by their captions.
func (s Space) hasPictures() bool {
	return s.Name == corpus.ImageSpace || s.Name == corpus.CaptionSpace
}

// Rank returns the best chunks on the given searches; keywords may be nil.
//
// A hybrid ranking is made in rounds. Each takes a fixed number of chunks from
// every search and places the best that earlier rounds have not, so the work
// does not grow with the corpus, and a greater limit extends the same ranking.
func Rank(ctx context.Context, keywords *Keywords, spaces []Space, limit int, explain bool) ([]corpus.Hit, error) {
	if limit <= 0 {
		return nil, nil
	}
	// A search with one signal needs no rounds, and takes all its hits at once.
	const maxDepth = math.MaxInt32 / depthGrowth
	depth := firstDepth
	switch {
	case len(spaces) == 0 && !keywords.useContexts(spaces):
		depth = min(limit, maxDepth)
	case keywords == nil:
		depth = max(depth, min(limit, maxDepth))
	}

	var hits []corpus.Hit
	// A later round may find a better chunk than an earlier one placed. No hit may outscore the one before it.
	previousScore := 1.0
	for {
		p, err := gather(ctx, keywords, spaces, depth)
		if err != nil {
			return nil, err
		}
		s := newScorer(keywords, spaces, p.tops)
		if err := s.judge(ctx, p); err != nil {
			return nil, err
		}

		room := min(limit, depth)
		if p.complete {
			room = limit
		}
		best := p.best(room-len(hits), hits)
		hits = slices.Grow(hits, len(best))
		for _, c := range best {
			previousScore = min(previousScore, s.calibrate(c.relevance))
			hit := corpus.Hit{Key: c.Key, Chunk: c.Chunk, Score: previousScore}
			if explain {
				hit.Parts = s.parts(c, previousScore)
			}
			hits = append(hits, hit)
		}
		if len(hits) == limit || p.complete {
			return hits, nil
		}
		depth *= depthGrowth
	}
}
