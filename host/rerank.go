package host

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/corpus"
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
func rerankDepth(topK int) int { return min(max(30, topK+10), 110) }

// strategyOf returns the reranker that a search is to use, or config.NoReranker.
func strategyOf(s settings.Snapshot, req SearchRequest) (string, error) {
	c, name := s.Config, req.RerankStrategy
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

// rerank reorders the first depth of the reply's results, and the rest follow
// as they were. If it fails or is late, all stay as they were, with a warning.
func (e *Engine) rerank(ctx context.Context, s settings.Snapshot, strategy, query string, reply *SearchReply, depth int) {
	head := reply.Results[:min(depth, len(reply.Results))]
	if len(head) == 0 {
		return
	}
	r := reranking{Snapshot: s, patient: !e.serving, reply: reply, results: head, search: sdk.Search{Query: query, Now: time.Now().UTC()}}
	scores, err := r.run(ctx, strategy, nil)
	if err != nil {
		reply.warn("the results are not reranked: %s", fault.Explain(err))
		return
	}
	var failure error
	for i, score := range scores {
		result := &head[i]
		if score.Err != nil {
			failure = score.Err
			continue
		}
		result.Explain = object(result.Explain)
		maps.Copy(result.Explain, score.Parts)
		result.Explain["first_ranking"], result.Score = result.Score, score.Value
	}
	if failure != nil {
		reply.warn("some results keep their first score: %v", failure)
	}
	if slices.ContainsFunc(scores, func(s sdk.Score) bool { return s.Err == nil }) {
		reply.RerankingStrategy = strategy
	}
	if len(head) < len(reply.Results) {
		reply.warn("only the first %d results are reranked", depth)
	}
	slices.SortStableFunc(head, func(a, b Result) int { return cmp.Compare(b.Score, a.Score) })
	// A reranker judges each passage alone, and so brings the repeats together again.
	hits := make([]corpus.Hit, len(head))
	for i, result := range head {
		hits[i] = corpus.Hit{Key: result.Document.ID, Score: result.Score}
	}
	order, _ := fusion.Spread(hits, len(hits), func(i int) (string, error) { return head[i].Text, nil }) // only reading a text can fail
	copy(head, pick(head, order))
}

// reranking is one search's use of a reranker and of those that it needs.
type reranking struct {
	settings.Snapshot
	// patient waits for a model to download.
	patient bool
	reply   *SearchReply
	search  sdk.Search
	// results are those of the reply that are to be reranked.
	results []Result
}

// run returns a reranker's scores. neededBy is the chain that led to it.
func (r *reranking) run(ctx context.Context, name string, neededBy []string) ([]sdk.Score, error) {
	if slices.Contains(neededBy, name) {
		return nil, fmt.Errorf("the reranker %s needs its own scores", name)
	}
	choice := config.Stage{config.KeyPlugin: name}
	if name == r.Config.Reranker.Plugin() {
		choice = r.Config.Reranker
	} else if timeout, set := r.Config.Reranker[config.KeyTimeout]; set {
		choice[config.KeyTimeout] = timeout
	}
	stage, err := r.Plugins.Resolve(sdk.KindReranker, choice)
	if err != nil {
		return nil, err
	}
	r.reply.warn("%s", stage.Warning)
	if _, err := r.Plugins.Ready(ctx, stage, r.patient); err != nil {
		return nil, err
	}
	candidates := r.candidates()
	for _, need := range stage.Needs() {
		scores, err := r.run(ctx, need, append(neededBy, name))
		if err != nil {
			r.reply.warn("%s ran without the scores of %s: %s", name, need, fault.Explain(err))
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
	scores, err := r.Plugins.Rerank(limited, stage.Plugin, r.search, candidates)
	if err != nil && limited.Err() != nil {
		err = fmt.Errorf("the reranker %s took more than %v: raise reranker.timeout if it needs longer", name, deadline)
	}
	if name == crossEncoder {
		for i := range scores {
			scores[i].Value = fusion.Blend(candidates[i].Score, scores[i].Value)
		}
	}
	return scores, err
}

func (r *reranking) candidates() []sdk.Candidate {
	candidates := make([]sdk.Candidate, len(r.results))
	for i, hit := range r.results {
		candidates[i] = sdk.Candidate{
			Text: hit.Text, Title: hit.Document.Title, Source: hit.Document.Source, ContentType: hit.ContentType,
			Headings: hit.Headings, Metadata: hit.Metadata, Modified: hit.modified, Score: hit.Score, Scores: map[string]float64{},
		}
	}
	return candidates
}
