package mcp

import (
	"cmp"
	"context"
	"slices"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/mcp/internal/fit"
	"github.com/anole/anole/internal/filter"
)

const (
	defaultListLimit = 100
	// minListedSize is less than the JSON of any listed document, in bytes.
	minListedSize = 64
)

func (s *server) readTool() rpc.Tool {
	return rpc.Tool{
		Name: "read_document", Title: "Read a document", Call: s.read,
		Description: "Read a document or a cited passage, with the document's links and backlinks. Give source or id.",
		Params: s.withDatabase([]rpc.Param{
			{Name: "source", Kind: rpc.Text, Description: "A citation, a source or a [[wikilink]]"},
			{Name: "id", Alias: "doc_id", Kind: rpc.Text, Description: "The document's doc_id"},
			{
				Name: "outline", Kind: rpc.Boolean,
				Description: "Only its headings or symbols, each with a citation to read",
			},
			{Name: "chunk", Kind: rpc.Integer, Bounds: []float64{0}, Description: "Only this chunk, counting from 0"},
			{Name: "context", Kind: rpc.Integer, Bounds: []float64{0}, Description: "Chunks to add on either side"},
			{Name: "offset", Kind: rpc.Integer, Bounds: []float64{0}, Description: "next_offset of a cut reply"},
			{Name: "max_chars", Kind: rpc.Integer, Bounds: []float64{1}, Description: "At most this many characters"},
		}...),
	}
}

func (s *server) read(ctx context.Context, a rpc.Arguments) (any, error) {
	budget := s.Budget(ctx)
	req := host.ReadRequest{
		Source:   cmp.Or(rpc.Get[string](a, "id"), rpc.Get[string](a, "source")),
		Chunk:    rpc.Optional[int](a, "chunk"),
		Context:  rpc.Get[int](a, "context"),
		Offset:   rpc.Get[int](a, "offset"),
		MaxChars: min(cmp.Or(rpc.Get[int](a, "max_chars"), budget), budget),
		Outline:  rpc.Get[bool](a, "outline"),
	}
	reply, err := s.readAny(ctx, rpc.Get[string](a, "database"), req)
	if err != nil {
		return nil, err
	}
	return fit.Read(reply, req.Offset, budget), nil
}

func (s *server) listTool() rpc.Tool {
	params := slices.Concat(filterParams, []rpc.Param{
		{Name: "sort", Kind: rpc.Text, Choices: []string{"source", "date"}, Description: "date: newest first"},
		{Name: "limit", Kind: rpc.Integer, Bounds: []float64{1}, Description: "Default 100"},
		{Name: "cursor", Kind: rpc.Text, Description: "next_cursor of the previous reply"},
		hidden(excludeParam), hidden(typeParam),
	})
	return rpc.Tool{
		Name: "list_documents", Title: "List documents", Call: s.list, Params: s.withDatabase(params...),
		Description: "List documents with their titles, dates and metadata.",
	}
}

func (s *server) list(ctx context.Context, a rpc.Arguments) (any, error) {
	filters, err := filter.FromJSON(rpc.Get[map[string]any](a, "filter_metadata"))
	if err != nil {
		return nil, err
	}
	engines, err := s.enginesFor(rpc.Get[string](a, "database"))
	if err != nil {
		return nil, err
	}
	s.awaitIndex(ctx)
	budget := s.Budget(ctx)
	reply, err := host.ListAll(ctx, engines, host.ListRequest{
		Source:        rpc.Get[string](a, "source"),
		ExcludeSource: rpc.Get[string](a, "exclude_source"),
		ContentType:   rpc.Get[string](a, "content_type"),
		Filters:       filters,
		After:         rpc.Get[string](a, "after"),
		Before:        rpc.Get[string](a, "before"),
		Sort:          rpc.Get[string](a, "sort"),
		Cursor:        rpc.Get[string](a, "cursor"),
		// No more than this many could fit a reply.
		Limit: min(cmp.Or(rpc.Get[int](a, "limit"), defaultListLimit), budget/minListedSize),
	})
	if err != nil {
		return nil, err
	}
	return fit.List(reply, budget), nil
}
