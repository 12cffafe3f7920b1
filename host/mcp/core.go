package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

const (
	searchTool       = "search"
	defaultListLimit = 100
)

var sourceParam = rpc.Param{Name: "source", Kind: rpc.Text, Description: `Only this file, folder or glob, such as "docs/**"`}

func (s *server) coreTools() []rpc.Tool {
	return []rpc.Tool{{
		Name: searchTool, Title: "Search documents", Description: searchUsage, Call: s.search,
		Params: s.withDatabase([]rpc.Param{
			{Name: "query", Kind: rpc.Text, Required: true, Description: "A question, keywords, or an exact identifier"},
			{Name: "top_k", Alias: "n_results", Kind: rpc.Integer, Bounds: []float64{1, 100}, Description: fmt.Sprintf("Number of passages (default %d)", s.opts.TopK)},
			{Name: "search_mode", Kind: rpc.Text, Choices: []string{"hybrid", "fulltext", "vector"}, Description: "Default hybrid: keywords and meaning together"},
			{Name: "rerank", Kind: rpc.Boolean, Description: "Reorder the best passages more carefully; slower"},
			{Name: "rerank_strategy", Kind: rpc.Text, Description: "The reranker to use, if not the database's"},
			sourceParam,
			{Name: "content_type", Kind: rpc.Text, Description: `Only documents of this type, such as "text" or "pdf"`},
			{Name: "filter_metadata", Kind: rpc.Object, Description: `Only documents with these metadata values, such as {"team":"ops"}`},
			{Name: "min_score", Kind: rpc.Number, Bounds: []float64{0, 1}, Description: "Drop passages that score less"},
			{Name: "cursor", Kind: rpc.Text, Description: "next_cursor of a reply that was cut; repeat the other arguments"},
		}...),
	}, {
		Name: "read_document", Title: "Read a document", Call: s.read,
		Description: "Read an indexed document's text: all of it, or one chunk with its neighbours, and its links and backlinks. Give source or id.",
		Params: s.withDatabase([]rpc.Param{
			{Name: "source", Kind: rpc.Text, Description: "The document's source, as in a search result"},
			{Name: "id", Alias: "doc_id", Kind: rpc.Text, Description: "The document's doc_id"},
			{Name: "chunk", Kind: rpc.Integer, Bounds: []float64{0}, Description: "Only this chunk, counting from 0"},
			{Name: "context", Kind: rpc.Integer, Bounds: []float64{0}, Description: "Chunks to add on either side of chunk"},
			{Name: "offset", Kind: rpc.Integer, Bounds: []float64{0}, Description: "next_offset of a reply that was cut"},
			{Name: "max_chars", Kind: rpc.Integer, Bounds: []float64{1}, Description: "At most this many characters"},
		}...),
	}, {
		Name: "list_documents", Title: "List documents", Call: s.list,
		Description: "List the indexed documents with their titles and metadata.",
		Params: s.withDatabase([]rpc.Param{
			sourceParam,
			{Name: "limit", Kind: rpc.Integer, Bounds: []float64{1}, Description: "Number of documents (default 100)"},
			{Name: "cursor", Kind: rpc.Text, Description: "next_cursor of the previous reply"},
		}...),
	}, {
		Name: "ingest", Title: "Index a file or folder", Effect: rpc.Destroys, Call: s.ingest,
		Description: "Index a file or folder, or bring it up to date. Only changes are read. " +
			"After 30 s this returns a job_id for job_status, and the work goes on.",
		Params: []rpc.Param{
			{Name: "path", Kind: rpc.Text, Required: true, Description: "A file or folder under the server's roots"},
			{Name: "mode", Kind: rpc.Text, Choices: []string{"text", "multimodal"}, Description: "Default: the database's"},
			{Name: "model", Kind: rpc.Text, Description: "A stock embedding model. Default: the database's"},
			{Name: "rerank_strategy", Kind: rpc.Text, Description: "The reranker for later searches"},
			{Name: "force_rebuild", Kind: rpc.Boolean, Description: "Make the whole database anew; needed to change its model"},
			{Name: "metadata", Kind: rpc.Object, Description: "Values to attach to these documents"},
		},
	}, {
		Name: "job_status", Title: "Watch or cancel a job", Effect: rpc.Refreshes, Call: s.jobStatus,
		Description: "Progress of a background job, and its result once done. Without job_id, the latest job.",
		Params: []rpc.Param{
			{Name: "job_id", Kind: rpc.Text, Description: "As returned by ingest, rebuild_index or get_stats"},
			{Name: "cancel", Kind: rpc.Boolean, Description: "Stop the job; finished files stay indexed"},
		},
	}, {
		Name: "delete_document", Title: "Remove a document", Effect: rpc.Destroys, Call: s.delete,
		Description: "Remove a document from the index. Its file is not touched, and stays out until it changes or is ingested by name.",
		Params:      []rpc.Param{{Name: "doc_id", Alias: "source", Kind: rpc.Text, Required: true, Description: "The document's doc_id or source"}},
	}, {
		Name: "get_stats", Title: "Database statistics",
		Description: "The database's folder, mode, model, counts, skipped and failed files, and jobs.",
		Call:        func(ctx context.Context, _ rpc.Arguments) (any, error) { return s.stats(ctx) },
	}, {
		Name: "rebuild_index", Title: "Rebuild the index", Effect: rpc.Refreshes,
		Description: "Read all indexed files again into a new index. Searches go on meanwhile. After 30 s this returns a job_id.",
		Call:        func(ctx context.Context, _ rpc.Arguments) (any, error) { return s.run(ctx, s.engine.Rebuild) },
	}}
}

func cursorOf(a rpc.Arguments) (int, error) {
	from, err := strconv.Atoi(cmp.Or(rpc.Get[string](a, "cursor"), "0"))
	if err != nil || from < 0 {
		return 0, fault.Invalid("Use the next_cursor of the previous reply.", "%q is not a cursor", a["cursor"])
	}
	return from, nil
}

func (s *server) search(ctx context.Context, a rpc.Arguments) (any, error) {
	from, err := cursorOf(a)
	if err != nil {
		return nil, err
	}
	filters, err := metadataFilters(rpc.Get[map[string]any](a, "filter_metadata"))
	if err != nil {
		return nil, err
	}
	engines, err := s.chosen(rpc.Get[string](a, "database"))
	if err != nil {
		return nil, err
	}
	reply, err := s.find(ctx, engines, host.SearchRequest{
		Query: rpc.Get[string](a, "query"), TopK: cmp.Or(rpc.Get[int](a, "top_k"), s.opts.TopK), Mode: rpc.Get[string](a, "search_mode"),
		Rerank: rpc.Optional[bool](a, "rerank"), RerankStrategy: rpc.Get[string](a, "rerank_strategy"),
		Source: rpc.Get[string](a, "source"), ContentType: rpc.Get[string](a, "content_type"), Filters: filters,
		MinScore: rpc.Get[float64](a, "min_score"), Image: rpc.Get[string](a, "image"), Pictures: s.opts.Images != "none",
	})
	if err != nil {
		return nil, err
	}
	return s.illustrate(reply, fitSearch(reply, from)), nil
}

// find is the search behind every toolset's own.
func (s *server) find(ctx context.Context, engines []*host.Engine, req host.SearchRequest) (*host.SearchReply, error) {
	warnings := s.awaitCatchUp(ctx)
	reply, err := host.SearchAll(ctx, engines, req)
	if err != nil {
		return nil, err
	}
	s.timings.add(reply.RerankingStrategy, reply.SearchTimeMS)
	reply.Warnings = append(reply.Warnings, warnings...)
	return reply, nil
}

func (s *server) read(ctx context.Context, a rpc.Arguments) (any, error) {
	req := host.ReadRequest{
		Source: cmp.Or(rpc.Get[string](a, "id"), rpc.Get[string](a, "source")),
		Chunk:  rpc.Optional[int](a, "chunk"), Context: rpc.Get[int](a, "context"),
		Offset: rpc.Get[int](a, "offset"), MaxChars: min(cmp.Or(rpc.Get[int](a, "max_chars"), budget), budget),
	}
	reply, err := s.readAny(ctx, rpc.Get[string](a, "database"), req)
	if err != nil {
		return nil, err
	}
	return fitRead(reply, req.Offset), nil
}

func (s *server) list(ctx context.Context, a rpc.Arguments) (any, error) {
	req := host.ListRequest{
		Source: rpc.Get[string](a, "source"), Cursor: rpc.Get[string](a, "cursor"),
		// No more than this many could fit a reply.
		Limit: min(cmp.Or(rpc.Get[int](a, "limit"), defaultListLimit), budget/64),
	}
	engines, err := s.chosen(rpc.Get[string](a, "database"))
	if err != nil {
		return nil, err
	}
	s.awaitCatchUp(ctx)
	reply, err := engines[0].List(ctx, req)
	if err != nil {
		return nil, err
	}
	// Only the engine can make the cursor for a shorter page.
	if req.Limit = fitList(reply); req.Limit < len(reply.Documents) {
		if reply, err = engines[0].List(ctx, req); err != nil {
			return nil, err
		}
		fitList(reply)
	}
	return listReply{reply, cut{Truncated: reply.NextCursor != ""}}, nil
}

func (s *server) ingest(ctx context.Context, a rpc.Arguments) (any, error) {
	req := host.IngestRequest{
		Paths: []string{rpc.Get[string](a, "path")}, Settings: settingsOf(a),
		ForceRebuild: rpc.Get[bool](a, "force_rebuild"), Metadata: metadataOf(a),
	}
	return s.run(ctx, func(ctx context.Context) (*host.IngestReply, error) { return s.engine.Ingest(ctx, req) })
}

func settingsOf(a rpc.Arguments) map[string]any {
	settings := map[string]any{}
	for name, key := range map[string]string{"mode": "mode", "model": "embedder.model", "rerank_strategy": "reranker.plugin"} {
		if value, given := a[name]; given {
			settings[key] = value
		}
	}
	return settings
}

func (s *server) delete(ctx context.Context, a rpc.Arguments) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	reply, err := s.engine.Delete(ctx, rpc.Get[string](a, "doc_id"))
	if err != nil && ctx.Err() != nil {
		return nil, fault.Fix(fault.New(fault.DatabaseBusy, "a rebuild or another long write holds the database"), "Try again when it has finished.")
	} else if err != nil {
		return nil, err
	}
	s.announceChange(ctx)
	reply.Deleted = reply.Deleted[:rpc.Fitting(reply.Deleted, budget/2)]
	return reply, nil
}

type statsReply struct {
	*host.Stats
	OtherDatabases []string `json:"other_databases,omitempty"`
}

func (s *server) stats(ctx context.Context) (*statsReply, error) {
	s.awaitChecked(ctx)
	stats, err := s.engine.Stats(ctx)
	if err != nil {
		return nil, err
	}
	if n := rpc.Fitting(stats.Paths, budget/4); n < len(stats.Paths) {
		stats.Warnings = append(stats.Warnings, fmt.Sprintf("only %d of %d paths are listed", n, len(stats.Paths)))
		stats.Paths = stats.Paths[:n]
	}
	stats.Warnings = append(stats.Warnings, s.troubles()...)
	reply := &statsReply{Stats: stats}
	for _, other := range s.engines[1:] {
		reply.OtherDatabases = append(reply.OtherDatabases, other.Database())
	}
	return reply, nil
}
