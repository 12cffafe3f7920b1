package ingest

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/watch"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

const (
	// takeOverEvery is how often a process looks whether the one that watches has gone.
	takeOverEvery = 250 * time.Millisecond
	// rescanEvery bounds the staleness that no event tells of, as on a network disk.
	rescanEvery = 5 * time.Minute
	retryAfter  = 10 * time.Second
)

// Watch keeps some paths, and the caller's sites, up to date. Of all the processes
// that watch the same ones for a database, one does the work.
type Watch struct {
	in  *Ingester
	req Request
	log *slog.Logger
	// paths are those of the request, and roots has the sites' folders too.
	paths, roots []string

	mu       sync.Mutex
	election *watch.Election
	// changes is nil unless this process does the work.
	changes *watch.Watcher
	// begun says that the request itself has been carried out.
	begun bool
	// forTools says that there is no request, and the paths are those that tools have ingested.
	forTools bool
}

// Watch returns a watch that has done nothing yet. Call CatchUp, and then Follow.
func (in *Ingester) Watch(req Request, log *slog.Logger) *Watch {
	req.Sites = true
	w := &Watch{in: in, req: req, log: log}
	// An address is visited in the first run only, as nothing tells of a change there.
	paths, _ := crawl.Split(req.Paths)
	for _, path := range paths {
		w.paths = append(w.paths, userpath.Meant(path))
	}
	w.setRoots(slices.Concat(w.paths, in.Access.Catalog.Folders(backend.Settings{})))
	return w
}

func (w *Watch) setRoots(roots []string) {
	policy := w.in.Access
	w.roots = slices.Sorted(slices.Values(roots))
	w.election = watch.NewElection(stages.Fingerprint(policy.Home.String(), w.roots, policy.Catalog.Visibility))
}

// CatchUp carries out the request.
func (w *Watch) CatchUp(ctx context.Context) (*Report, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lead()
	return w.update(ctx, w.roots)
}

// Follow indexes changes until the context ends, and reports each run that did something or failed.
func (w *Watch) Follow(ctx context.Context, report func(*Report, error)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.close()
	failed := !w.begun
	for rescan := w.nextRescan(failed); len(w.roots) > 0; {
		changed := w.await(ctx, rescan)
		if ctx.Err() != nil {
			return
		}
		if failed {
			changed = w.roots
		}
		done, err := w.update(ctx, changed)
		if ctx.Err() == nil && (err != nil || failed || done.isNews()) {
			report(done, err)
		}
		failed = err != nil
		if failed || slices.Equal(changed, w.roots) {
			rescan = w.nextRescan(failed)
		}
	}
}

// isNews reports whether a run that nobody asked for is worth telling of.
func (r *Report) isNews() bool { return r.Processed+r.Removed+r.Embeddings+len(r.Errors) > 0 }

func (*Watch) nextRescan(failed bool) time.Time {
	if failed {
		return time.Now().Add(retryAfter)
	}
	return time.Now().Add(rescanEvery)
}

// lead starts to watch, if it is this process's turn. It reports whether this process watches.
func (w *Watch) lead() bool {
	if w.changes == nil && len(w.roots) > 0 && w.election.Win() {
		w.changes = watch.New(w.roots, os.Getenv("ANOLE_WATCH") == "poll", func(cause error) {
			w.log.Warn("the system cannot watch more folders, so they are polled", "cause", cause)
		})
	}
	return w.changes != nil
}

// await returns the paths that need a look. They are the roots after a take-over, and when a rescan is due.
func (w *Watch) await(ctx context.Context, rescan time.Time) []string {
	ctx, cancel := context.WithDeadline(ctx, rescan)
	defer cancel()
	for w.changes != nil && ctx.Err() == nil {
		if changed := w.outsideDatabase(w.changes.Next(ctx)); len(changed) > 0 {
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

func (w *Watch) outsideDatabase(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return userpath.Within(w.in.Access.Home.String(), path) })
}

func (w *Watch) update(ctx context.Context, changed []string) (*Report, error) {
	// Somebody may have removed the database meanwhile.
	err := w.in.DB.View(ctx, func(backend.Reader) error { return nil })
	isGone := errors.Is(err, backend.ErrNoDatabase)
	if w.forTools && isGone {
		return nil, err
	}
	if !w.begun || isGone {
		report, err := w.begin(ctx)
		w.begun = err == nil
		return report, err
	}
	return w.in.write(ctx, func(r *run) error { return r.mirror(ctx, job{sources: w.sources(changed), watch: w}) })
}

// begin is the first run.
func (w *Watch) begin(ctx context.Context) (*Report, error) {
	if !w.forTools {
		return w.in.ingest(ctx, w.req, w)
	}
	return w.in.write(ctx, func(r *run) error {
		next := r.now.Settings
		r.Access.Adopt(&next, w.paths)
		if err := r.save(ctx, next); err != nil {
			return err
		}
		return r.mirror(ctx, job{sources: w.sources(w.roots), watch: w})
	})
}

// sources returns those in which some paths have changed.
func (w *Watch) sources(changed []string) (sources []source.Source) {
	policy := w.in.Access
	for _, docs := range policy.Catalog.Folders(backend.Settings{}) {
		isNear := func(path string) bool { return userpath.Within(docs, path) || userpath.Within(path, docs) }
		if !w.forTools && slices.ContainsFunc(changed, isNear) {
			sources = source.Sites(policy.Catalog, w.observer())
		}
	}
	return append(sources, &source.Folders{Access: policy, Paths: w.paths, Changed: changed, Observer: w.observer()})
}

// The next three methods serve a run, whose watch may be nil.

func (w *Watch) observer() source.Observer {
	if w == nil || w.changes == nil {
		return source.Observer{}
	}
	return source.Observer{Enter: w.changes.Add, Consult: w.changes.AddRules}
}

func (w *Watch) hasChanges() bool { return w != nil && w.changes != nil && w.changes.Pending() }

func (w *Watch) take() []string {
	if !w.hasChanges() {
		return nil
	}
	return w.outsideDatabase(w.changes.Take())
}

func (w *Watch) close() {
	if w.changes != nil {
		w.changes.Close()
		w.changes = nil
	}
	w.election.Resign()
}
