package mcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/mcp/internal/fit"
	"github.com/anole/anole/internal/filter"
)

const searchTool = "search"

var (
	// filterParams narrow both a search and a list.
	filterParams = []rpc.Param{
		{Name: "source", Kind: rpc.Text, Description: `Only this file, folder or glob, such as "docs/**"`},
		{Name: "filter_metadata", Kind: rpc.Object, Description: `Such as {"tags":"ops","year":{"$gte":2020}}`},
		{Name: "after", Kind: rpc.Text, Description: "Dated on or after YYYY-MM-DD"},
		{Name: "before", Kind: rpc.Text, Description: "Dated on or before YYYY-MM-DD"},
	}
	excludeParam = rpc.Param{Name: "exclude_source", Kind: rpc.Text, Description: "Like source, but leaves out"}
	typeParam    = rpc.Param{
		Name: "content_type", Kind: rpc.Text, Description: `Only this type, such as "text" or "pdf"`,
	}
)

func (s *server) searchTool() rpc.Tool {
	topK := "Number of passages. Default: only the best"
	if s.opts.TopK > 0 {
		topK = fmt.Sprintf("Number of passages (default %d)", s.opts.TopK)
	}
	params := slices.Concat([]rpc.Param{
		{Name: "query", Kind: rpc.Text, Description: "A question, keywords, or an exact identifier"},
		{Name: "similar_to", Kind: rpc.Text, Description: "A source or citation, in place of query"},
		{Name: "top_k", Alias: "n_results", Kind: rpc.Integer, Bounds: []float64{1, 100}, Description: topK},
		{
			Name: "sort", Kind: rpc.Text, Choices: []string{"relevance", "date"},
			Description: "date: newest relevant hits first",
		},
		{
			Name: "search_mode", Kind: rpc.Text, Choices: []string{"hybrid", "fulltext", "vector"},
			Description: "Default hybrid",
		},
		{Name: "rerank", Kind: rpc.Boolean, Description: "Reorder more carefully; slower"},
		{Name: "rerank_strategy", Kind: rpc.Text, Description: "The reranker, if not the database's"},
		{Name: "min_score", Kind: rpc.Number, Bounds: []float64{0, 1}, Description: "Drop passages that score less"},
		{Name: "cursor", Kind: rpc.Text, Description: "next_cursor of a cut reply; repeat the other arguments"},
		excludeParam, typeParam,
	}, filterParams)
	return rpc.Tool{
		Name: searchTool, Title: "Search documents", Description: searchUsage, Call: s.search,
		Params: s.withDatabase(params...),
	}
}

// hidden returns a parameter that is accepted and not advertised.
func hidden(p rpc.Param) rpc.Param {
	p.Hidden = true
	return p
}

func (s *server) search(ctx context.Context, a rpc.Arguments) (any, error) {
	from, err := rpc.Cursor(a)
	if err != nil {
		return nil, err
	}
	filters, err := filter.FromJSON(rpc.Get[map[string]any](a, "filter_metadata"))
	if err != nil {
		return nil, err
	}
	reply, err := s.find(ctx, a.Text("database"), host.SearchRequest{
		Query:          a.Text("query"),
		SimilarTo:      a.Text("similar_to"),
		Image:          a.Text("image"),
		Pictures:       s.opts.Images != "none",
		TopK:           cmp.Or(a.Int("top_k"), s.opts.TopK),
		Brief:          true,
		Sort:           a.Text("sort"),
		Mode:           a.Text("search_mode"),
		Rerank:         rpc.Optional[bool](a, "rerank"),
		RerankStrategy: a.Text("rerank_strategy"),
		Source:         a.Text("source"),
		ExcludeSource:  a.Text("exclude_source"),
		ContentType:    a.Text("content_type"),
		Filters:        filters,
		After:          a.Text("after"),
		Before:         a.Text("before"),
		MinScore:       rpc.Get[float64](a, "min_score"),
	})
	if err != nil {
		return nil, err
	}
	if !s.opts.FullReplies {
		dropRepeats(reply.Results[min(from, len(reply.Results)):])
	}
	budget := s.Budget(ctx)
	return s.withPictures(reply, fit.Search(reply, from, budget), budget), nil
}

// dropRepeats leaves out of each hit what its own text or an earlier hit already says.
func dropRepeats(results []host.Result) {
	described := map[[2]string]bool{}
	for i := range results {
		r := &results[i]
		r.Snippet = ""
		r.Document.ContentType = ""
		document := [2]string{r.Database, r.Document.DocID}
		if described[document] {
			r.Document.ID = 0
			r.Document.Title = ""
			r.Metadata = nil
		}
		described[document] = true
		if r.Metadata["title"] == any(r.Document.Title) {
			r.Metadata = maps.Clone(r.Metadata)
			delete(r.Metadata, "title")
		}
		if slices.Contains(r.Headings, r.Document.Title) {
			r.Document.Title = ""
		}
	}
}

// find runs a search for the search tool of any toolset, and records its time.
func (s *server) find(ctx context.Context, database string, req host.SearchRequest) (*host.SearchReply, error) {
	engines, err := s.enginesFor(database)
	if err != nil {
		return nil, err
	}
	warnings := s.awaitIndex(ctx)
	reply, err := host.SearchAll(ctx, engines, req)
	if err != nil {
		return nil, err
	}
	s.timings.add(reply.RerankingStrategy, reply.SearchTimeMS)
	reply.Warnings = append(reply.Warnings, warnings...)
	return reply, nil
}
