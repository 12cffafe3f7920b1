package mcp

import (
	"context"
	"fmt"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

var storedRerankerParam = rpc.Param{
	Name: "rerank_strategy", Kind: rpc.Text, Description: "The reranker for later searches",
}

func (s *server) coreTools() []rpc.Tool {
	return []rpc.Tool{s.searchTool(), s.readTool(), s.listTool(), {
		Name: "ingest", Title: "Index a file, folder or site", Effect: rpc.Destroys, OpenWorld: true, Call: s.ingest,
		Description: "Index a file, a folder or a site below a URL, or bring it up to date. " +
			"After 30 s this returns a job_id for job_status, and the work goes on.",
		Params: []rpc.Param{
			{
				Name: "path", Kind: rpc.Text, Required: true,
				Description: "A path under the server's roots, or a public URL",
			},
			{
				Name: "mode", Kind: rpc.Text, Choices: []string{"text", "multimodal"},
				Description: "Default: the database's",
			},
			{Name: "model", Kind: rpc.Text, Description: "A stock embedding model. Default: the database's"},
			storedRerankerParam,
			{
				Name: "force_rebuild", Kind: rpc.Boolean,
				Description: "Make the whole database anew; needed to change its model",
			},
			{Name: "metadata", Kind: rpc.Object, Description: "Values to attach to these documents"},
		},
	}, {
		Name: "job_status", Title: "Watch or cancel a job", Effect: rpc.Refreshes, Call: s.jobStatus,
		Description: "Progress of a background job, and its result once done. Without job_id, the latest job.",
		Params: []rpc.Param{
			{Name: "job_id", Kind: rpc.Text, Description: "As another tool returned it"},
			{Name: "cancel", Kind: rpc.Boolean, Description: "Stop the job; finished files stay indexed"},
		},
	}, {
		Name: "delete_document", Title: "Remove a document", Effect: rpc.Destroys, Call: s.delete,
		Description: "Remove a document from the index until its file changes. The file is not touched.",
		Params: []rpc.Param{{
			Name: "doc_id", Alias: "source", Kind: rpc.Text, Required: true,
			Description: "The document's doc_id or source",
		}},
	}, {
		Name: "get_stats", Title: "Database statistics",
		Description: "The database's folder, mode, model, counts, skipped and failed files, and jobs.",
		Call:        func(ctx context.Context, _ rpc.Arguments) (any, error) { return s.stats(ctx) },
	}, s.rebuildTool()}
}

func (s *server) rebuildTool() rpc.Tool {
	return rpc.Tool{
		Name: "rebuild_index", Title: "Rebuild the index", Effect: rpc.Refreshes,
		Description: "Read all indexed files again into a new index. Searches go on meanwhile. " +
			"After 30 s this returns a job_id.",
		Call: func(ctx context.Context, _ rpc.Arguments) (any, error) { return s.run(ctx, s.engine.Rebuild) },
	}
}

func (s *server) ingest(ctx context.Context, a rpc.Arguments) (any, error) {
	req := host.IngestRequest{
		Paths:            []string{a.Text("path")},
		Settings:         settingsOf(a),
		ForceRebuild:     rpc.Get[bool](a, "force_rebuild"),
		Metadata:         rpc.Table(a, "metadata"),
		AllowPrivateURLs: s.opts.AllowPrivateURLs,
	}
	return s.run(ctx, func(ctx context.Context) (*host.IngestReply, error) { return s.engine.Ingest(ctx, req) })
}

// settingKeys has the setting that each argument of an ingest changes.
var settingKeys = map[string]string{"mode": "mode", "model": "embedder.model", "rerank_strategy": "reranker.plugin"}

func settingsOf(a rpc.Arguments) map[string]any {
	settings := map[string]any{}
	for name, key := range settingKeys {
		if value, given := a[name]; given {
			settings[key] = value
		}
	}
	return settings
}

func (s *server) delete(ctx context.Context, a rpc.Arguments) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, s.jobTimeout)
	defer cancel()
	reply, err := s.engine.Delete(ctx, a.Text("doc_id"))
	if err != nil && ctx.Err() != nil {
		return nil, fault.Fix(fault.New(fault.DatabaseBusy, "a rebuild or another long write holds the database"),
			"Try again when it has finished.")
	}
	if err != nil {
		return nil, err
	}
	s.announceChange(ctx)
	reply.Deleted = reply.Deleted[:rpc.Fitting(reply.Deleted, s.Budget(ctx)/2)]
	return reply, nil
}

type statsReply struct {
	*host.Stats
	OtherDatabases []string `json:"other_databases,omitempty"`
}

func (s *server) stats(ctx context.Context) (*statsReply, error) {
	s.awaitRefresh(ctx)
	stats, err := s.engine.Stats(ctx)
	if err != nil {
		return nil, err
	}
	n := rpc.Fitting(stats.Paths, s.Budget(ctx)/4)
	if n < len(stats.Paths) {
		stats.Warnings = append(stats.Warnings, fmt.Sprintf("only %d of %d paths are listed", n, len(stats.Paths)))
		stats.Paths = stats.Paths[:n]
	}
	stats.Warnings = append(stats.Warnings, s.staleWarnings()...)
	reply := &statsReply{Stats: stats}
	for _, other := range s.engines[1:] {
		reply.OtherDatabases = append(reply.OtherDatabases, other.Database())
	}
	return reply, nil
}
