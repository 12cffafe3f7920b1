package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/fusion"
	"github.com/anole/anole/sdk"
)

// rerankDeadline is how long a reranker may take once its model is loaded,
// unless the database gives it a timeout.
const rerankDeadline = 10 * time.Second

// crossEncoder names the reranker whose scores are a second opinion rather than
// a replacement: it sees one passage at a time, and knows nothing of the collection.
const crossEncoder = "cross-encoder"

// rerankDepth is the number of hits that a reranker gets to choose from: more
// than are returned, and few enough for a slow machine to meet the deadline.
func rerankDepth(topK int) int { return min(max(minReranked, topK+extraReranked), maxReranked) }

// strategyOf returns the reranker that a search is to use, or config.NoReranker.
func strategyOf(s settings.Snapshot, req Request) (string, error) {
	c := s.Config
	name := req.RerankStrategy
	if name != "" && name != config.NoReranker && name != c.Strategy() {
		if err := s.Plugins.Exists(sdk.KindReranker, name); err != nil {
			return "", err
		}
	}
	on := name != "" || c.Reranks()
	if req.Rerank != nil {
		on = *req.Rerank
	}
	if !on {
		return config.NoReranker, nil
	}
	// Asking for reranking outright overrides a database that has it disabled.
	if c.Strategy() == config.NoReranker {
		c.Reranker = nil
	}
	return cmp.Or(name, c.Strategy()), nil
}

// rerank reorders the first of the candidates, and the rest follow as they were.
// If the reranker fails or is late, the order stays as it was and the reply has a warning.
func (q *search) rerank(ctx context.Context, candidates []*candidate) {
	depth := rerankDepth(q.req.limit())
	pinned := countPinned(candidates)
	head := candidates[pinned:min(depth, len(candidates))]
	// A search by the vectors of an example has no words to ask a reranker with.
	if len(head) == 0 || q.words == "" && q.example != nil {
		return
	}
	scores, err := q.runReranker(ctx, q.strategy, head, nil)
	if err != nil {
		q.reply.warn("the results are not reranked: %s", fault.Explain(err))
		return
	}

	var failure error
	for i, score := range scores {
		if score.Err != nil {
			failure = score.Err
			continue
		}
		for part, value := range score.Parts {
			head[i].explain(part, value)
		}
		head[i].explain("first_ranking", head[i].Score)
		head[i].Score = score.Value
		q.reply.RerankingStrategy = q.strategy
	}
	if failure != nil {
		q.reply.warn("some results keep their first score: %v", failure)
	}
	if pinned+len(head) < min(len(candidates), q.req.limit()) {
		q.reply.warn("only the first %d results are reranked", depth)
	}

	sortByPriority(head)
	// A reranker judges each passage alone, and so brings the repeats together again.
	alreadyLoaded := func(*candidate) error { return nil }
	reordered, _ := diversify(head, len(head), alreadyLoaded)
	copy(head, reordered)
}

// runReranker returns a reranker's scores, after running the rerankers whose scores it needs. neededBy is the chain of
// rerankers that led to this one, by which a cycle is noticed.
func (q *search) runReranker(
	ctx context.Context, name string, head []*candidate, neededBy []string,
) ([]sdk.Score, error) {
	if slices.Contains(neededBy, name) {
		return nil, fmt.Errorf("the reranker %s needs its own scores", name)
	}
	choice, section := q.snapshot.Config.RerankerNamed(name)
	stage, err := q.snapshot.Plugins.Resolve(sdk.KindReranker, choice)
	if err != nil {
		return nil, err
	}
	q.reply.warn("%s", stage.Warning)
	if _, err := q.snapshot.Plugins.Ready(ctx, stage, q.Patient); err != nil {
		return nil, err
	}

	candidates := forReranker(head)
	for _, need := range stage.Needs() {
		scores, err := q.runReranker(ctx, need, head, append(neededBy, name))
		if err != nil {
			q.reply.warn("%s ran without the scores of %s: %s", name, need, fault.Explain(err))
		}
		for i, score := range scores {
			if score.Err == nil {
				candidates[i].Scores[need] = score.Value
			}
		}
	}

	deadline := cmp.Or(stage.Limits.Timeout, rerankDeadline)
	limited, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	asked := sdk.Search{Query: q.words, Now: time.Now().UTC()}
	scores, err := q.snapshot.Plugins.Rerank(limited, stage.Plugin, asked, candidates)
	if err != nil && limited.Err() != nil {
		err = fmt.Errorf("the reranker %s took more than %v: raise %s.timeout if it needs longer",
			name, deadline, section)
	}
	if name == crossEncoder {
		for i := range scores {
			scores[i].Value = fusion.Blend(candidates[i].Score, scores[i].Value)
		}
	}
	return scores, err
}

// forReranker returns what a reranker is told of some candidates, whose entries and texts have been read.
func forReranker(head []*candidate) []sdk.Candidate {
	candidates := make([]sdk.Candidate, len(head))
	documents := map[uint64]citation.Document{}
	for i, c := range head {
		doc, isKnown := documents[c.Key]
		if !isKnown {
			doc = citation.DocumentOf(c.entry)
			documents[c.Key] = doc
		}
		candidates[i] = sdk.Candidate{
			Text:        c.text,
			Title:       doc.Title,
			Source:      doc.Source,
			ContentType: doc.ContentType,
			Headings:    c.chunk.Headings,
			Metadata:    c.entry.Metadata,
			Modified:    c.entry.Modified,
			Score:       c.Score,
			Scores:      map[string]float64{},
		}
	}
	return candidates
}
