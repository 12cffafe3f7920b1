package host

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/internal/fault"
)

const maxMetadata = 16 << 10

// IngestRequest says what to index, and how. What it leaves out stays as the
// database has it.
type IngestRequest struct {
	// Paths are files and folders. With none, only the settings change.
	Paths []string
	// Sites brings the engine's sites up to date as well.
	Sites bool
	// DocID, if Paths is one file, names its document. One that was given this id before is replaced.
	DocID string
	// Settings are those of docs/configuration.md, as nested tables or by dotted
	// key: {"mode": "text", "embedder.model": "all-MiniLM-L6-v2"}.
	Settings map[string]any
	// Metadata is attached to every document under the paths. Nil keeps what is stored.
	Metadata map[string]any
	// Include and Exclude are globs, relative to each path. Nil keeps the stored
	// list, and an empty one clears it.
	Include, Exclude []string
	// ForceRebuild makes the whole database anew, and embeds everything again.
	// It is the only way to another model, or back to text mode.
	ForceRebuild bool
}

// IngestReply says what an ingest did. A file that could not be read is in
// Errors and is no reason for the call to fail.
type IngestReply struct {
	// Success says that the run reached its end.
	Success             bool      `json:"success"`
	Database            string    `json:"database"`
	Mode                string    `json:"mode"`
	Model               string    `json:"model"`
	RerankingStrategy   string    `json:"reranking_strategy"`
	DocumentsProcessed  int       `json:"documents_processed"`
	DocumentsUnchanged  int       `json:"documents_unchanged"`
	DocumentsRemoved    int       `json:"documents_removed"`
	ChunksCreated       int       `json:"chunks_created"`
	EmbeddingsGenerated int       `json:"embeddings_generated"`
	DocumentErrors      int       `json:"document_errors"`
	Errors              []Problem `json:"errors"`
	Skipped             []Problem `json:"skipped"`
	Warnings            []string  `json:"warnings"`
	ProcessingTimeMS    float64   `json:"processing_time_ms"`
	// Documents and Chunks are the database's totals afterwards.
	Documents int `json:"documents"`
	Chunks    int `json:"chunks"`
}

// Problem is the Source of a file that was not indexed, and the Reason.
type Problem = ingest.Problem

// Ingest brings paths up to date, and creates the database if there is none. It
// reads only files that changed, embeds only chunks that did, and removes the
// documents under the paths whose files are gone. If it is stopped, what it
// finished stays and the next call does the rest.
func (e *Engine) Ingest(ctx context.Context, req IngestRequest) (*IngestReply, error) {
	start := time.Now()
	if err := req.Check(); err != nil {
		return nil, err
	}
	// A request that is refused must leave no database behind, and need not wait its turn.
	before, err := e.snapshot(ctx, e.viewOrEmpty)
	if err != nil {
		return nil, err
	}
	paths, err := e.realPaths(ctx, before.Settings, req.Paths)
	if err != nil {
		return nil, err
	}
	if req.DocID != "" {
		if err := checkOneFile(paths, req.DocID); err != nil {
			return nil, err
		}
	}
	d, err := e.decide(ctx, before, req.Settings, req.ForceRebuild)
	if err != nil {
		return nil, err
	}
	return e.write(ctx, start, func(run *ingest.Run) error {
		if run.State.Version != before.Version {
			if d, err = e.decide(ctx, snapshotOfRun(run), req.Settings, req.ForceRebuild); err != nil {
				return err
			}
		}
		for _, claim := range d.claims {
			warnIf(run, e.trust.Grant(claim))
		}
		if len(paths) > 0 {
			e.home.Keep()
		}
		targets := e.nameTargets(run, &d.settings, paths, req)
		if req.DocID != "" {
			if targets[0].Choice, err = run.Choose(ctx, e.home.Source(paths[0]), req.DocID); err != nil {
				return err
			}
		}
		if req.ForceRebuild {
			others := e.storedTargets(ctx, run, func(path string) bool { return !slices.Contains(paths, path) })
			err, targets = run.Rebuild(ctx, d.settings, append(targets, others...), false), nil
		} else {
			err = run.Save(ctx, d.settings)
		}
		sites := req.Sites && len(e.catalog.Sites) > 0
		if err == nil && sites {
			err = run.SyncSites(ctx)
		}
		if err != nil {
			return err
		} else if len(targets) == 0 && !sites {
			return run.Tidy(ctx)
		}
		return run.Sync(ctx, targets)
	})
}

// Sync revisits every path that was ingested, as it was ingested, and the engine's sites.
func (e *Engine) Sync(ctx context.Context) (*IngestReply, error) {
	return e.writeExisting(ctx, func(run *ingest.Run) error {
		if err := run.SyncSites(ctx); err != nil {
			return err
		}
		return run.Sync(ctx, e.storedTargets(ctx, run, everyRoot))
	})
}

// Rebuild reads every file again into a new database, which then takes the old
// one's place. Searches go on meanwhile, and unchanged text keeps its vectors.
func (e *Engine) Rebuild(ctx context.Context) (*IngestReply, error) {
	return e.writeExisting(ctx, func(run *ingest.Run) error {
		d, err := e.decide(ctx, snapshotOfRun(run), nil, true)
		if err != nil {
			return err
		}
		return run.Rebuild(ctx, d.settings, e.storedTargets(ctx, run, everyRoot), true)
	})
}

// Check refuses a request that no database could accept. Ingest calls it too.
func (req *IngestRequest) Check() error {
	for _, globs := range [][]string{req.Include, req.Exclude} {
		if err := find.CheckGlobs(globs); err != nil {
			return fault.Invalid(`Write a glob such as "*.md" or "drafts/**".`, "%w", err)
		}
	}
	data, err := json.Marshal(req.Metadata)
	if err != nil {
		return fault.Invalid("Give metadata that JSON can hold.", "metadata: %w", err)
	}
	if len(data) > maxMetadata {
		return fault.Fix(fault.New(fault.LimitExceeded, "the metadata takes %d bytes, and the limit is %d", len(data), maxMetadata),
			"Put long text in the document itself.")
	}
	// Reading it back gives the values the types that they have once stored.
	req.Metadata = nil
	return json.Unmarshal(data, &req.Metadata)
}

func (e *Engine) begin(ctx context.Context) (*ingest.Run, error) {
	return ingest.Begin(ctx, ingest.Env{DB: e.db, Home: e.home, Plugins: e.plugins, Patient: !e.serving, Catalog: e.catalog, Enter: e.enter})
}

func (e *Engine) writeExisting(ctx context.Context, work func(*ingest.Run) error) (*IngestReply, error) {
	start := time.Now()
	s, err := e.snapshot(ctx, e.view)
	if err != nil {
		return nil, err
	}
	if s.Version == "" {
		return nil, fault.Fix(fault.New(fault.NotFound, "nothing has been ingested into %s", e.home), "Ingest a folder first.")
	}
	return e.write(ctx, start, work)
}

// write does some work under the lease, and reports it.
func (e *Engine) write(ctx context.Context, start time.Time, work func(*ingest.Run) error) (*IngestReply, error) {
	run, err := e.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer run.End()
	if err := work(run); err != nil {
		return nil, err
	}
	shown, err := e.snapshot(context.WithoutCancel(ctx), e.view)
	if err != nil {
		return nil, err
	}
	r := run.Report
	return &IngestReply{
		Success: true, Database: e.home.String(),
		Mode: run.Config.Mode, Model: reportedModel(run.Config), RerankingStrategy: run.Config.Strategy(),
		DocumentsProcessed: r.Processed, DocumentsUnchanged: r.Unchanged, DocumentsRemoved: r.Removed,
		ChunksCreated: r.Chunks, EmbeddingsGenerated: r.Embeddings, DocumentErrors: len(r.Errors),
		Errors: list(r.Errors), Skipped: list(r.Skipped), Warnings: list(r.Warnings),
		ProcessingTimeMS: millisecondsSince(start),
		Documents:        shown.Counts.Documents, Chunks: shown.Counts.Chunks,
	}, nil
}

func warnIf(run *ingest.Run, err error) {
	if err != nil {
		run.Warn("%v", err)
	}
}

func millisecondsSince(t time.Time) float64 { return float64(time.Since(t).Microseconds()/10) / 100 }
