package search

import (
	"math"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/filter"
)

// These were chosen on PowerShell's training questions and on the sample folder; see docs/benchmarks.md.
const (
	// Under these scores even the best hit is taken to be unrelated. Either half of a search gives less than both.
	relevantByKeyword = 0.1
	relevantByVector  = 0.2
	// The more chunks there are, the nearer one of them comes by chance. So the floor of a hybrid search rises from that
	// for fewChunks to that for manyChunks.
	relevantAmongFew, fewChunks   = 0.3, 100
	relevantAmongMany, manyChunks = 0.35, 5000
	// listedFrom is the score under which a hit is not worth a line.
	listedFrom = 0.1
	// To be quoted, a hit must score quotedFrom, and be within quotedWithin of the best.
	quotedFrom   = 0.15
	quotedWithin = 0.45
	// quotedBytes bounds the passages of a brief reply, each of which costs citingBytes besides its text.
	// The best is quoted however long it is.
	quotedBytes = 4100
	citingBytes = 400
)

// floor returns the score that the best hit needs to be relevant.
func (q *search) floor(best *candidate) float64 {
	switch {
	case q.req.MinScore > 0:
		return q.req.MinScore
	case q.req.Image != "":
		// Whoever shows a picture wants the nearest ones, and can see how near they are.
		return 0
	case q.reply.SearchMode == modeFulltext:
		return relevantByKeyword
	case q.reply.SearchMode == modeVector, best.entry != nil && best.entry.Picture != "":
		// A picture has few words, and so is mostly found by vectors too.
		return relevantByVector
	}
	chunks := float64(min(max(q.now.Counts.Chunks, fewChunks), manyChunks))
	growth := math.Log(chunks/fewChunks) / math.Log(manyChunks/fewChunks)
	return relevantAmongFew + growth*(relevantAmongMany-relevantAmongFew)
}

// A passage is one or more candidates that follow each other in a document.
type passage struct {
	// best is the one that scores most. Chunks has them all, in the order of the text.
	best   *candidate
	chunks []*candidate
}

func (p *passage) span() citation.Span {
	return p.chunks[0].span().To(p.chunks[len(p.chunks)-1].span())
}

// precedes reports whether a candidate is the chunk just before another, on the same page or sheet.
func precedes(a, b *candidate) bool {
	return a.Key == b.Key && a.Chunk+1 == b.Chunk && a.chunk.Pages[0] == b.chunk.Pages[0] && a.chunk.Part == b.chunk.Part
}

// choose decides which candidates to quote, and which only to list.
func (q *search) choose(db backend.Reader, candidates []*candidate) (quoted, listed []*passage, err error) {
	descend(candidates)
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return round(c.Score) < q.req.MinScore })
	if len(candidates) == 0 || q.req.isSelective() && !q.isRelevant {
		return nil, nil, nil
	}
	best := candidates[0].Score
	enough := worthQuoting(best)
	if q.req.Sort == byDate {
		// Any of these may come first, so each must be relevant by itself. A reranker may score even the best under the floor.
		enough = max(enough, min(q.floor(candidates[0]), best))
		if candidates, err = newestFirst(db, candidates, enough); err != nil {
			return nil, nil, err
		}
	}
	if !q.req.isBrief() {
		for _, c := range candidates[:min(len(candidates), q.req.limit())] {
			quoted = append(quoted, &passage{c, []*candidate{c}})
		}
		return quoted, nil, nil
	}

	return quoteOrList(db, candidates, enough)
}

// quoteOrList gives the room of a brief reply to the best candidates, and lists the next.
func quoteOrList(db backend.Reader, candidates []*candidate, enough float64) (quoted, listed []*passage, err error) {
	room := quotedBytes
	for _, c := range candidates {
		if err := c.loadChunk(db); err != nil {
			return nil, nil, err
		}
		size := c.chunk.End - c.chunk.Start
		isWorthIt := c.Score >= enough
		isFull := len(quoted)+len(listed) == defaultTopK
		switch {
		case isWorthIt && size <= room && join(&quoted, c):
			room -= size
		case len(quoted) == 0, isWorthIt && size+citingBytes <= room && !isFull:
			quoted = append(quoted, &passage{c, []*candidate{c}})
			room -= size + citingBytes
		case c.Score < min(listedFrom, enough), join(&listed, c), isFull:
		default:
			listed = append(listed, &passage{c, []*candidate{c}})
		}
	}
	return quoted, listed, nil
}

// worthQuoting returns the score that a hit needs for that. The less sure the best hit is, the weaker its rivals may be.
func worthQuoting(best float64) float64 {
	return min(best, max(best-quotedWithin, quotedFrom))
}

// join adds a candidate to the passage that it borders on, and reports whether there is one. It may close a gap between two.
func join(passages *[]*passage, c *candidate) bool {
	before := slices.IndexFunc(*passages, func(p *passage) bool { return precedes(p.chunks[len(p.chunks)-1], c) })
	after := slices.IndexFunc(*passages, func(p *passage) bool { return precedes(c, p.chunks[0]) })
	if before < 0 && after < 0 {
		return false
	}
	chunks := []*candidate{c}
	if before >= 0 {
		chunks = slices.Concat((*passages)[before].chunks, chunks)
	}
	if after >= 0 {
		chunks = slices.Concat(chunks, (*passages)[after].chunks)
	}
	kept := max(before, after)
	if before >= 0 && after >= 0 {
		*passages = slices.Delete(*passages, kept, kept+1)
		kept = min(before, after)
	}
	(*passages)[kept].chunks = chunks
	return true
}

// newestFirst sorts the candidates that score enough by their documents' dates.
func newestFirst(db backend.Reader, candidates []*candidate, enough float64) ([]*candidate, error) {
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return c.Score < enough })
	dates := map[uint64]time.Time{}
	for _, c := range candidates {
		if err := c.loadEntry(db); err != nil {
			return nil, err
		}
		dates[c.Key] = filter.DateOf(c.entry.Attributes())
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return dates[b.Key].Compare(dates[a.Key]) })
	return candidates, nil
}
