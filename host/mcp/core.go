package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

const (
	searchTool       = "search"
	defaultListLimit = 100
)

var sourceParam = param{name: "source", kind: text, description: `Only this file, folder or glob, such as "docs/**"`}

func (s *server) coreTools() []tool {
	return []tool{{
		name: searchTool, title: "Search documents", description: searchUsage, call: s.search,
		params: []param{
			{name: "query", kind: text, required: true, description: "A question, keywords, or an exact identifier"},
			{name: "top_k", alias: "n_results", kind: integer, bounds: []float64{1, 100}, description: "Number of passages (default 10)"},
			{name: "search_mode", kind: text, choices: []string{"hybrid", "fulltext", "vector"}, description: "Default hybrid: keywords and meaning together"},
			{name: "rerank", kind: boolean, description: "Reorder the best passages more carefully; slower"},
			{name: "rerank_strategy", kind: text, description: "The reranker to use, if not the database's"},
			sourceParam,
			{name: "content_type", kind: text, description: `Only documents of this type, such as "text" or "pdf"`},
			{name: "filter_metadata", kind: object, description: `Only documents with these metadata values, such as {"team":"ops"}`},
			{name: "min_score", kind: number, bounds: []float64{0, 1}, description: "Drop passages that score less"},
			{name: "cursor", kind: text, description: "next_cursor of a reply that was cut; repeat the other arguments"},
		},
	}, {
		name: "read_document", title: "Read a document", call: s.read,
		description: "Read an indexed document's text: all of it, or one chunk with its neighbours. Give source or id.",
		params: []param{
			{name: "source", kind: text, description: "The document's source, as in a search result"},
			{name: "id", alias: "doc_id", kind: text, description: "The document's doc_id"},
			{name: "chunk", kind: integer, bounds: []float64{0}, description: "Only this chunk, counting from 0"},
			{name: "context", kind: integer, bounds: []float64{0}, description: "Chunks to add on either side of chunk"},
			{name: "offset", kind: integer, bounds: []float64{0}, description: "next_offset of a reply that was cut"},
			{name: "max_chars", kind: integer, bounds: []float64{1}, description: "At most this many characters"},
		},
	}, {
		name: "list_documents", title: "List documents", call: s.list,
		description: "List the indexed documents with their titles and metadata.",
		params: []param{
			sourceParam,
			{name: "limit", kind: integer, bounds: []float64{1}, description: "Number of documents (default 100)"},
			{name: "cursor", kind: text, description: "next_cursor of the previous reply"},
		},
	}, {
		name: "ingest", title: "Index a file or folder", effect: refreshes, call: s.ingest,
		description: "Index a file or folder, or bring it up to date. Only changes are read. " +
			"After 30 s this returns a job_id for job_status, and the work goes on.",
		params: []param{
			{name: "path", kind: text, required: true, description: "A file or folder under the server's roots"},
			{name: "mode", kind: text, choices: []string{"text", "multimodal"}, description: "Default: the database's"},
			{name: "model", kind: text, description: "A stock embedding model. Default: the database's"},
			{name: "rerank_strategy", kind: text, description: "The reranker for later searches"},
			{name: "force_rebuild", kind: boolean, description: "Make the whole database anew; needed to change its model"},
			{name: "metadata", kind: object, description: "Values to attach to these documents"},
		},
	}, {
		name: "job_status", title: "Watch or cancel a job", effect: refreshes, call: s.jobStatus,
		description: "Progress of a background job, and its result once done. Without job_id, the latest job.",
		params: []param{
			{name: "job_id", kind: text, description: "As returned by ingest, rebuild_index or get_stats"},
			{name: "cancel", kind: boolean, description: "Stop the job; finished files stay indexed"},
		},
	}, {
		name: "delete_document", title: "Remove a document", effect: destroys, call: s.delete,
		description: "Remove a document from the index. Its file is not touched, and stays out until it changes or is ingested by name.",
		params:      []param{{name: "doc_id", alias: "source", kind: text, required: true, description: "The document's doc_id or source"}},
	}, {
		name: "get_stats", title: "Database statistics",
		description: "The database's folder, mode, model, counts, skipped and failed files, and jobs.",
		call:        func(ctx context.Context, _ arguments) (any, error) { return s.stats(ctx) },
	}, {
		name: "rebuild_index", title: "Rebuild the index", effect: refreshes,
		description: "Read all indexed files again into a new index. Searches go on meanwhile. After 30 s this returns a job_id.",
		call:        func(ctx context.Context, _ arguments) (any, error) { return s.run(ctx, s.engine.Rebuild) },
	}}
}

func (s *server) search(ctx context.Context, a arguments) (any, error) {
	from, err := strconv.Atoi(cmp.Or(get[string](a, "cursor"), "0"))
	if err != nil || from < 0 {
		return nil, fault.Invalid("Use the next_cursor of the previous reply.", "%q is not a cursor", a["cursor"])
	}
	filters, err := metadataFilters(get[map[string]any](a, "filter_metadata"))
	if err != nil {
		return nil, err
	}
	warnings := s.awaitCatchUp(ctx)
	reply, err := s.engine.Search(ctx, host.SearchRequest{
		Query: get[string](a, "query"), TopK: get[int](a, "top_k"), Mode: get[string](a, "search_mode"),
		Rerank: optional[bool](a, "rerank"), RerankStrategy: get[string](a, "rerank_strategy"),
		Source: get[string](a, "source"), ContentType: get[string](a, "content_type"), Filters: filters,
		MinScore: get[float64](a, "min_score"), Image: get[string](a, "image"), Pictures: s.images != "none",
	})
	if err != nil {
		return nil, err
	}
	reply.Warnings = append(reply.Warnings, warnings...)
	return s.illustrate(reply, fitSearch(reply, from)), nil
}

func (s *server) read(ctx context.Context, a arguments) (any, error) {
	req := host.ReadRequest{
		Source: cmp.Or(get[string](a, "id"), get[string](a, "source")),
		Chunk:  optional[int](a, "chunk"), Context: get[int](a, "context"),
		Offset: get[int](a, "offset"), MaxChars: min(cmp.Or(get[int](a, "max_chars"), budget), budget),
	}
	s.awaitCatchUp(ctx)
	reply, err := s.engine.Read(ctx, req)
	if err != nil {
		return nil, err
	}
	return fitRead(reply, req.Offset), nil
}

func (s *server) list(ctx context.Context, a arguments) (any, error) {
	req := host.ListRequest{
		Source: get[string](a, "source"), Cursor: get[string](a, "cursor"),
		// No more than this many could fit a reply.
		Limit: min(cmp.Or(get[int](a, "limit"), defaultListLimit), budget/64),
	}
	s.awaitCatchUp(ctx)
	reply, err := s.engine.List(ctx, req)
	if err != nil {
		return nil, err
	}
	// Only the engine can make the cursor for a shorter page.
	if req.Limit = fitList(reply); req.Limit < len(reply.Documents) {
		if reply, err = s.engine.List(ctx, req); err != nil {
			return nil, err
		}
		fitList(reply)
	}
	return listReply{reply, cut{Truncated: reply.NextCursor != ""}}, nil
}

func (s *server) ingest(ctx context.Context, a arguments) (any, error) {
	req := host.IngestRequest{
		Paths: []string{get[string](a, "path")}, Settings: settingsOf(a),
		ForceRebuild: get[bool](a, "force_rebuild"),
	}
	// Clients send {} for an object that they leave unset, which must not wipe what the user attached.
	if metadata := get[map[string]any](a, "metadata"); len(metadata) > 0 {
		req.Metadata = metadata
	}
	return s.run(ctx, func(ctx context.Context) (*host.IngestReply, error) { return s.engine.Ingest(ctx, req) })
}

func settingsOf(a arguments) map[string]any {
	settings := map[string]any{}
	for name, key := range map[string]string{"mode": "mode", "model": "embedder.model", "rerank_strategy": "reranker.plugin"} {
		if value, given := a[name]; given {
			settings[key] = value
		}
	}
	return settings
}

func (s *server) delete(ctx context.Context, a arguments) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	reply, err := s.engine.Delete(ctx, get[string](a, "doc_id"))
	if err != nil && ctx.Err() != nil {
		return nil, fault.Fix(fault.New(fault.DatabaseBusy, "a rebuild or another long write holds the database"), "Try again when it has finished.")
	} else if err != nil {
		return nil, err
	}
	s.announceChange(ctx)
	reply.Deleted = reply.Deleted[:fitting(reply.Deleted, budget/2)]
	return reply, nil
}

func (s *server) stats(ctx context.Context) (*host.Stats, error) {
	stats, err := s.engine.Stats(ctx)
	if err != nil {
		return nil, err
	}
	if n := fitting(stats.Paths, budget/4); n < len(stats.Paths) {
		stats.Warnings = append(stats.Warnings, fmt.Sprintf("only %d of %d paths are listed", n, len(stats.Paths)))
		stats.Paths = stats.Paths[:n]
	}
	return stats, nil
}
