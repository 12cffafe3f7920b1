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
		Source:   cmp.Or(a.Text("id"), a.Text("source")),
		Chunk:    rpc.Optional[int](a, "chunk"),
		Context:  a.Int("context"),
		Offset:   a.Int("offset"),
		MaxChars: min(cmp.Or(a.Int("max_chars"), budget), budget),
		Outline:  rpc.Get[bool](a, "outline"),
	}
	reply, err := s.readAny(ctx, a.Text("database"), req)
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
	engines, err := s.enginesFor(a.Text("database"))
	if err != nil {
		return nil, err
	}
	s.awaitIndex(ctx)
	budget := s.Budget(ctx)
	reply, err := host.ListAll(ctx, engines, host.ListRequest{
		Source:        a.Text("source"),
		ExcludeSource: a.Text("exclude_source"),
		ContentType:   a.Text("content_type"),
		Filters:       filters,
		After:         a.Text("after"),
		Before:        a.Text("before"),
		Sort:          a.Text("sort"),
		Cursor:        a.Text("cursor"),
		// No more than this many could fit a reply.
		Limit: min(cmp.Or(a.Int("limit"), defaultListLimit), budget/minListedSize),
	})
	if err != nil {
		return nil, err
	}
	return fit.List(reply, budget), nil
}
