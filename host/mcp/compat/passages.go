package compat

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/mcp/internal/fit"
	"github.com/anole/anole/internal/fault"
)

// Passages returns the tools that only rag-mcp has.
func (t *Tools) Passages() []rpc.Tool {
	return []rpc.Tool{{
		Name: "search_documents", Title: "Search for passages", Call: t.searchPassages,
		Description: "Find passages in the user's documents, best first, each numbered for citing. " +
			"A distance over 0.7 is probably unrelated.",
		Params: t.WithDatabase([]rpc.Param{
			{Name: "query", Kind: rpc.Text, Required: true, Description: "A question or keywords"},
			{Name: "top_k", Kind: rpc.Integer, Description: "Number of passages, 1 to 20 (default 5)"},
			{Name: "source", Kind: rpc.Text, Description: `Only this file, folder or glob, such as "docs/**"`},
			rpc.CursorParam,
		}...),
	}, {
		Name: "get_document_chunk", Title: "Read one chunk", Call: t.getChunk,
		Description: "Read one chunk of a document, such as the one before or after a hit.",
		Params: t.WithDatabase([]rpc.Param{
			{Name: "source", Kind: rpc.Text, Required: true, Description: "The source, as in a search result"},
			{Name: "chunk", Kind: rpc.Integer, Required: true, Description: "Its number, counting from 0"},
		}...),
	}, {
		Name: "list_sources", Title: "List sources",
		Description: "List the indexed sources, with their numbers of chunks.",
		Params:      []rpc.Param{rpc.CursorParam},
		Call: func(ctx context.Context, a rpc.Arguments) (any, error) {
			return t.Sources(ctx, a.Text("cursor"))
		},
	}, {
		Name: "index_stats", Title: "Index statistics", Call: t.indexStats,
		Description: "The collection's name, and its numbers of chunks and sources.",
	}}
}

// These bound top_k as rag-mcp does, which clamps a value that is out of range.
const (
	defaultPassages = 5
	maxPassages     = 20
)

type passage struct {
	Citation string  `json:"citation"`
	Source   string  `json:"source"`
	Chunk    int     `json:"chunk"`
	Distance float64 `json:"distance"`
	Text     string  `json:"text"`
	// Location is what other replies call the citation.
	Location string `json:"location"`
	Database string `json:"database,omitempty"`
	Stale    string `json:"stale,omitempty"`
	// Truncated says that the text is only the start of the chunk.
	Truncated bool `json:"truncated,omitempty"`
}

type passagesReply struct {
	Query    string    `json:"query"`
	Results  []passage `json:"results"`
	Warnings []string  `json:"warnings"`
	fit.More
}

func (t *Tools) searchPassages(ctx context.Context, a rpc.Arguments) (any, error) {
	from, err := rpc.Cursor(a)
	if err != nil {
		return nil, err
	}
	topK := cmp.Or(rpc.Optional[int](a, "top_k"), new(defaultPassages))
	req := host.SearchRequest{
		Query:  a.Text("query"),
		Source: a.Text("source"),
		TopK:   min(max(*topK, 1), maxPassages),
	}
	found, err := t.Search(ctx, a.Text("database"), req)
	if err != nil {
		return nil, err
	}
	budget := t.Budget(ctx)
	reply := passagesReply{Query: rpc.Prefix(req.Query, budget/8), Results: []passage{}, Warnings: found.Warnings}
	for _, r := range found.Results {
		text := rpc.Prefix(r.Text, budget/2)
		reply.Results = append(reply.Results, passage{
			Citation: fmt.Sprintf("[%d]", r.Rank), Source: r.Document.DocID, Chunk: r.Chunk, Text: text,
			Distance: math.Round((1-r.Score)*1e4) / 1e4, Location: r.Citation, Database: r.Database, Stale: r.Stale,
			Truncated: text != r.Text,
		})
	}
	reply.Results, reply.More = fit.Page(reply.Results, from, budget*3/4)
	return reply, nil
}

type chunkReply struct {
	Status      string `json:"status"`
	Source      string `json:"source"`
	Chunk       int    `json:"chunk"`
	Text        string `json:"text"`
	HasPrevious bool   `json:"has_previous"`
	HasNext     bool   `json:"has_next"`
	Message     string `json:"message,omitempty"`
	fit.Cut
}

func (t *Tools) getChunk(ctx context.Context, a rpc.Arguments) (any, error) {
	source := a.Text("source")
	n := a.Int("chunk")
	found, err := t.Read(ctx, a.Text("database"), host.ReadRequest{Source: source, Chunk: &n})
	budget := t.Budget(ctx)
	if fault.Is(err, fault.NotFound) {
		return chunkReply{
			Status: "not_found", Source: rpc.Prefix(source, budget/8), Chunk: n,
			Message: rpc.Prefix(fault.Explain(err), budget/8),
		}, nil
	}
	if err != nil {
		return nil, err
	}
	text := rpc.Prefix(found.Text, budget*7/8)
	return chunkReply{
		Status: "ok", Source: found.DocID, Chunk: n, Text: text, HasPrevious: n > 0, HasNext: n < found.Chunks-1,
		Cut: fit.Cut{Truncated: text != found.Text},
	}, nil
}

type sourceCount struct {
	Source string `json:"source"`
	Chunks int    `json:"chunks"`
}

type sourcesReply struct {
	Sources    []sourceCount `json:"sources"`
	NextCursor string        `json:"next_cursor,omitempty"`
	fit.Cut
}

// Sources lists the documents from a cursor on.
// It names each document by its doc id, which unlike a file's path always leads to one.
func (t *Tools) Sources(ctx context.Context, cursor string) (any, error) {
	t.AwaitIndex(ctx)
	budget := t.Budget(ctx)
	// A short entry takes about this many bytes.
	const minEntrySize = 32
	req := host.ListRequest{Cursor: cursor, Limit: budget / minEntrySize}
	// Only the engine can make a cursor, so a page that is too large is listed again with a lower limit.
	for {
		list, err := t.Engine.List(ctx, req)
		if err != nil {
			return nil, err
		}
		reply := &sourcesReply{[]sourceCount{}, list.NextCursor, fit.Cut{Truncated: list.NextCursor != ""}}
		for _, d := range list.Documents {
			reply.Sources = append(reply.Sources, sourceCount{d.DocID, d.Chunks})
		}
		req.Limit = max(1, rpc.Fitting(reply.Sources, budget*7/8))
		if req.Limit >= len(reply.Sources) {
			return reply, nil
		}
	}
}

func (t *Tools) indexStats(ctx context.Context, _ rpc.Arguments) (any, error) {
	t.AwaitIndex(ctx)
	stats, err := t.Engine.Stats(ctx)
	if err != nil {
		return nil, err
	}
	return fields{"collection": t.Collection, "chunks": stats.TotalChunks, "sources": stats.TotalDocuments}, nil
}
