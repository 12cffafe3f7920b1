// Package ingest brings a database up to date with its files.
//
// A run walks the folders, and then sends the files through a pipeline in
// bounded batches: read and chunk, embed, commit. The three stages overlap, so
// the model is never kept waiting, and memory does not follow the corpus's size.
package ingest

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/anole/anole/host/internal/catalog"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

// minTurn is how long a run works before it lets a waiting one in.
const minTurn = 2 * time.Second

// Env is what a run needs from the engine.
type Env struct {
	DB      backend.Backend
	Home    place.Home
	Plugins *stages.Registry
	// Patient waits for a model's download. Otherwise text is indexed first, so
	// that keywords work meanwhile, and vectors follow.
	Patient bool
	Catalog *catalog.Catalog
	// Enter, if not nil, is told of each folder just before it is listed.
	Enter func(dir string)
}

// Report is what a run did.
type Report struct {
	Processed, Unchanged, Removed int // documents
	Chunks, Embeddings            int
	Errors, Skipped               []Problem
	Warnings                      []string
}

// Problem is a file that was not indexed, and why.
type Problem struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
}

// Run is one use of the lease to write.
type Run struct {
	Env
	Report Report

	lease backend.Lease
	since time.Time
	// out is the lease, or the draft during a rebuild.
	out backend.Writer
	// reusable is a second place to look for vectors during a rebuild.
	reusable backend.Viewer

	// State is the database as this run last read or wrote it, but for Counts,
	// which are only as fresh as the last Refresh.
	State  backend.State
	Config config.Config

	// noModel is why this run has given up on vectors.
	noModel error
	warnMu  sync.Mutex
}

// Begin waits for the lease. It creates the database if there is none.
func Begin(ctx context.Context, env Env) (*Run, error) {
	r := &Run{Env: env}
	if err := r.acquire(ctx); err != nil {
		r.End()
		return nil, err
	}
	return r, nil
}

// End releases the lease.
func (r *Run) End() {
	if r.lease != nil {
		r.lease.Release()
		r.lease = nil
	}
}

// Waiting reports a wait for the lease as progress.
func Waiting(ctx context.Context) func(holder string) {
	return func(holder string) {
		progress.Report(ctx, progress.Progress{Task: fmt.Sprintf("waiting for %s, which is indexing", holder)})
	}
}

func (r *Run) acquire(ctx context.Context) (err error) {
	r.lease, err = r.DB.Lease(ctx, Waiting(ctx))
	if err != nil {
		return err
	}
	r.out, r.since = r.lease, time.Now()
	return r.Refresh(ctx)
}

// Refresh reads State and Config again.
func (r *Run) Refresh(ctx context.Context) error {
	return r.out.View(ctx, func(db backend.Reader) (err error) {
		r.State = db.State()
		r.Plugins = r.Plugins.With(r.State.Settings.Modules)
		r.Config, err = config.Decode(r.State.Settings.Config)
		return err
	})
}

// rebuilding reports whether the run writes to a draft. It then keeps the
// lease throughout, because the swap would undo anybody else's change.
func (r *Run) rebuilding() bool { return r.out != r.lease }

func (r *Run) shouldYield() bool {
	return !r.rebuilding() && time.Since(r.since) > minTurn && r.lease.Wanted()
}

// aside gives up the lease for the length of fn. Settings may differ afterwards.
func (r *Run) aside(ctx context.Context, fn func()) error {
	if r.rebuilding() {
		fn()
		return nil
	}
	r.End()
	fn()
	return r.acquire(ctx)
}

// Save stores settings, if they differ from the stored ones.
func (r *Run) Save(ctx context.Context, s backend.Settings) error {
	if stages.Fingerprint(s) == stages.Fingerprint(r.State.Settings) {
		return nil
	}
	return r.Commit(ctx, backend.Change{Settings: &s})
}

// Commit makes a change that is not the pipeline's.
func (r *Run) Commit(ctx context.Context, change backend.Change) error {
	if err := r.out.Commit(ctx, change); err != nil {
		return err
	}
	return r.Refresh(ctx)
}

// Tidy lets the backend merge what the run has written.
func (r *Run) Tidy(ctx context.Context) error { return r.out.Tidy(ctx) }

// Warn adds a warning, once.
func (r *Run) Warn(format string, args ...any) {
	r.warnMu.Lock()
	defer r.warnMu.Unlock()
	if text := fmt.Sprintf(format, args...); text != "" && !slices.Contains(r.Report.Warnings, text) {
		r.Report.Warnings = append(r.Report.Warnings, text)
	}
}

// embedder returns nil if the database has none, or none that this run can use.
func (r *Run) embedder() *stages.Stage {
	if r.noModel != nil || r.Config.Embedder.Plugin() == config.NoEmbedder {
		return nil
	}
	s, err := r.Plugins.Resolve(sdk.KindEmbedder, r.Config.Embedder)
	if err != nil {
		r.noModel = err
		return nil
	}
	r.Warn("%s", s.Warning)
	return s
}
