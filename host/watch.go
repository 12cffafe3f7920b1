package host

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/watch"
	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/internal/userpath"
)

const (
	// takeOverEvery is how often a process looks whether the one that watches has gone.
	takeOverEvery = 250 * time.Millisecond
	// rescanEvery bounds the staleness that no event tells of: a network disk, or a watcher that is suspended.
	rescanEvery = 5 * time.Minute
	retryAfter  = 10 * time.Second
)

// Watch keeps some paths, and the engine's sites, up to date. Of all the processes
// that watch the same ones for a database, one does the work until it exits.
type Watch struct {
	engine  Engine
	req     IngestRequest
	roots   []string
	turn    *flock.Flock
	changes *watch.Watcher
	// begun says that the request itself has been carried out.
	begun bool
	mu    sync.Mutex
}

// Watch returns a watch that has done nothing yet. Call CatchUp, and then Follow.
func (e *Engine) Watch(req IngestRequest) *Watch {
	w := &Watch{engine: *e, req: req}
	w.req.Sites = true
	for _, path := range req.Paths {
		w.roots = append(w.roots, userpath.Real(path))
	}
	for _, site := range e.catalog.Sites {
		w.roots = append(w.roots, site.Docs())
	}
	slices.Sort(w.roots)
	return w
}

// CatchUp carries out the request.
func (w *Watch) CatchUp(ctx context.Context) (*IngestReply, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lead()
	return w.update(ctx, w.roots)
}

// lead starts to watch, if no other process does. It reports whether this one does.
func (w *Watch) lead() bool {
	if w.changes != nil || len(w.roots) == 0 {
		return w.changes != nil
	}
	e := &w.engine
	// Without a lock every process watches, and the lease still keeps them from doing a file twice.
	if dir, err := cachedir.Path("watch"); err == nil {
		w.turn = flock.New(filepath.Join(dir, stages.Fingerprint(e.Database(), w.roots, e.catalog.Visibility)+".lock"))
		if mine, err := w.turn.TryLock(); !mine && err == nil {
			return false
		}
	}
	w.changes = watch.New(w.roots, os.Getenv("ANOLE_WATCH") == "poll", func(cause error) {
		e.log.Warn("the system cannot watch more folders, so they are polled", "cause", cause)
	})
	e.enter = w.changes.Add
	return true
}

// Follow indexes changes until the context ends, and reports each run that did something or failed.
func (w *Watch) Follow(ctx context.Context, report func(*IngestReply, error)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.close()
	for patience := rescanEvery; len(w.roots) > 0; {
		changed := w.await(ctx, patience)
		if ctx.Err() != nil {
			return
		}
		recovering := patience == retryAfter || !w.begun
		if recovering {
			changed = w.roots
		}
		reply, err := w.update(ctx, changed)
		if patience = rescanEvery; err != nil {
			patience = retryAfter
		}
		if ctx.Err() == nil && (err != nil || recovering || reply.DocumentsProcessed+reply.DocumentsRemoved+reply.EmbeddingsGenerated+reply.DocumentErrors > 0) {
			report(reply, err)
		}
	}
}

// await returns the paths that need a look. They are the roots after a take-over, and when patience ends.
func (w *Watch) await(ctx context.Context, patience time.Duration) []string {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for w.changes != nil && ctx.Err() == nil {
		changed := slices.DeleteFunc(w.changes.Next(ctx), func(path string) bool { return userpath.Within(w.engine.home.String(), path) })
		if len(changed) > 0 {
			return changed
		}
	}
	for ctx.Err() == nil && !w.lead() {
		select {
		case <-ctx.Done():
		case <-time.After(takeOverEvery):
		}
	}
	return w.roots
}

func (w *Watch) update(ctx context.Context, changed []string) (*IngestReply, error) {
	e := &w.engine
	// Somebody may have removed the database meanwhile.
	if s, err := e.snapshot(ctx, e.viewOrEmpty); !w.begun || err == nil && s.Version == "" {
		reply, err := e.Ingest(ctx, w.req)
		w.begun = err == nil
		return reply, err
	}
	return e.writeExisting(ctx, func(run *ingest.Run) error {
		sites := e.catalog.Folders(run.State.Settings)
		if slices.ContainsFunc(changed, func(path string) bool { return touches(sites, path) }) {
			if err := run.SyncSites(ctx); err != nil {
				return err
			}
		}
		return run.Sync(ctx, narrow(e.storedTargets(ctx, run, func(path string) bool { return touches(changed, path) }), changed))
	})
}

// touches reports whether a path lies at, above or below one of the others.
func touches(others []string, path string) bool {
	return slices.ContainsFunc(others, func(other string) bool { return userpath.Within(other, path) || userpath.Within(path, other) })
}

// narrow confines each target to what has changed in it, unless that is all of it.
func narrow(targets []ingest.Target, changed []string) []ingest.Target {
	for i := range targets {
		t := &targets[i]
		if !userpath.WithinAny(changed, t.Path) {
			t.Only = slices.DeleteFunc(slices.Clone(changed), func(path string) bool { return !userpath.Within(t.Path, path) })
		}
	}
	return targets
}

func (w *Watch) close() {
	if w.changes != nil {
		w.changes.Close()
	}
	if w.turn != nil {
		_ = w.turn.Close() // the system releases it anyway
	}
	w.changes, w.turn, w.engine.enter = nil, nil, nil
}
