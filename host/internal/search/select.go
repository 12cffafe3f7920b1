package search

import (
	"slices"
	"time"

	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/filter"
)

// A passage is one or more candidates that follow each other in a document.
type passage struct {
	// best is the candidate with the highest score.
	best *candidate
	// chunks has all the candidates, in the order of the text.
	chunks []*candidate
}

func passageOf(c *candidate) *passage { return &passage{best: c, chunks: []*candidate{c}} }

func (p *passage) span() citation.Span {
	return p.chunks[0].span().To(p.chunks[len(p.chunks)-1].span())
}

// precedes reports whether a candidate is the chunk just before another, on the same page or sheet.
func precedes(a, b *candidate) bool {
	isNext := a.Key == b.Key && a.Chunk+1 == b.Chunk
	return isNext && a.chunk.Pages[0] == b.chunk.Pages[0] && a.chunk.Part == b.chunk.Part
}

// choose decides which candidates to quote, and which only to list.
func (q *search) choose(db backend.Reader, candidates []*candidate) (quoted, listed []*passage, err error) {
	capScores(candidates)
	isTooLow := func(c *candidate) bool { return round(c.Score) < q.req.MinScore }
	candidates = slices.DeleteFunc(slices.Clone(candidates), isTooLow)
	if len(candidates) == 0 || q.req.Sort == byDate && !q.isRelevant {
		return nil, nil, nil
	}
	if q.req.isBrief() && !q.isRelevant {
		return nil, q.further(candidates, nil), nil
	}

	// The results are chosen from the same candidates, however many further hits are asked for.
	choice := candidates
	if q.req.isBrief() {
		choice = candidates[:min(len(candidates), q.choiceDepth())]
	}
	best := candidates[0].Score
	enough := worthQuoting(best)
	if q.req.Sort == byDate {
		// Any hit may come first by date, so each must be relevant by itself. The floor is capped at the best score,
		// because a reranker may have scored even the best hit under it.
		enough = max(enough, min(q.floor(candidates[0]), best))
		candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return c.Score < enough })
		choice = slices.Clone(candidates[:min(len(candidates), len(choice))])
		if err := load(db, candidates); err != nil {
			return nil, nil, err
		}
		sortNewestFirst(choice)
		sortNewestFirst(candidates)
	}
	if !q.req.isBrief() {
		for _, c := range choice[:min(len(choice), q.req.limit())] {
			quoted = append(quoted, passageOf(c))
		}
		return quoted, nil, nil
	}

	quoted, listed, err = quoteOrList(db, choice, enough)
	if q.req.Further > 0 {
		listed = q.further(candidates, quoted)
	}
	return quoted, listed, err
}

// further returns the first candidates that are in no quoted passage, as many as [Request.Further] asks for.
func (q *search) further(candidates []*candidate, quoted []*passage) (further []*passage) {
	for _, c := range candidates {
		isQuoted := slices.ContainsFunc(quoted, func(p *passage) bool { return slices.Contains(p.chunks, c) })
		if !isQuoted && len(further) < q.req.Further {
			further = append(further, passageOf(c))
		}
	}
	return further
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
		if isWorthIt && size <= room && join(&quoted, c) {
			room -= size
			continue
		}
		if len(quoted) == 0 || isWorthIt && size+citingBytes <= room && !isFull {
			quoted = append(quoted, passageOf(c))
			room -= size + citingBytes
			continue
		}
		if c.Score < min(listedFrom, enough) {
			continue
		}
		isJoined := join(&listed, c)
		if !isJoined && !isFull {
			listed = append(listed, passageOf(c))
		}
	}
	return quoted, listed, nil
}

// worthQuoting returns the score that a hit needs to be quoted. Beside a best hit of 0.9 it needs 0.45, and beside one
// of 0.5 it needs only 0.15.
func worthQuoting(best float64) float64 {
	return min(best, max(best-quotedWithin, quotedFrom))
}

// join adds a candidate to the passage that it borders on, and reports whether there is one. A candidate that closes
// the gap between two passages merges them.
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
	target := max(before, after)
	if before >= 0 && after >= 0 {
		*passages = slices.Delete(*passages, target, target+1)
		target = min(before, after)
	}
	(*passages)[target].chunks = chunks
	return true
}

// sortNewestFirst keeps the order of relevance among candidates of one date. They must have been loaded.
func sortNewestFirst(candidates []*candidate) {
	dates := map[uint64]time.Time{}
	for _, c := range candidates {
		dates[c.Key] = filter.DateOf(c.entry.Attributes())
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return dates[b.Key].Compare(dates[a.Key]) })
}
