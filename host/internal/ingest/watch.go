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
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/watch"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

const (
	// takeOverEvery is how often a waiting process checks whether the one that watches has gone.
	takeOverEvery = 250 * time.Millisecond
	// rescanEvery bounds how long a change goes unnoticed if no event tells of it, as on a network disk.
	rescanEvery = 5 * time.Minute
	// retryAfter is the wait after a run that has failed.
	retryAfter = 10 * time.Second
)

// Watch keeps some paths, and the caller's sites, up to date. If several processes watch the same paths for one
// database, an election chooses the one that does the work.
type Watch struct {
	in  *Ingester
	req Request
	log *slog.Logger
	// roots are the feed's paths and the folders of the sites.
	roots []string

	mu       sync.Mutex
	election *watch.Election
	feed     changeFeed
	// begun says that the first run, which carries out the request, has succeeded.
	begun bool
}

// Watch returns a watch that has done nothing yet. Call CatchUp, and then Follow.
func (in *Ingester) Watch(req Request, log *slog.Logger) *Watch {
	req.Sites = true
	w := &Watch{in: in, req: req, log: log, feed: changeFeed{policy: in.Access}}
	// An address is visited in the first run only, as nothing tells of a change there.
	paths, _ := crawl.Split(req.Paths)
	for _, path := range paths {
		w.feed.paths = append(w.feed.paths, userpath.RealTyped(path))
	}
	w.setRoots(slices.Concat(w.feed.paths, in.Access.Catalog.Folders(backend.Settings{})))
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
	w.tryToLead()
	return w.update(ctx, w.roots)
}

// Follow indexes changes until the context ends, and reports each run that did something or failed.
func (w *Watch) Follow(ctx context.Context, report func(*Report, error)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.close()
	failed := !w.begun
	rescan := nextRescan(failed)
	for len(w.roots) > 0 {
		changed := w.awaitChanges(ctx, rescan)
		if ctx.Err() != nil {
			return
		}
		if failed {
			changed = w.roots
		}

		done, err := w.update(ctx, changed)
		if ctx.Err() == nil && (err != nil || failed || done.isWorthReporting()) {
			report(done, err)
		}
		failed = err != nil
		if failed || slices.Equal(changed, w.roots) {
			rescan = nextRescan(failed)
		}
	}
}

func nextRescan(failed bool) time.Time {
	if failed {
		return time.Now().Add(retryAfter)
	}
	return time.Now().Add(rescanEvery)
}

// tryToLead starts to watch if this process wins the election. It reports whether this process is watching.
func (w *Watch) tryToLead() bool {
	if w.feed.watcher == nil && len(w.roots) > 0 && w.election.Win() {
		w.feed.watcher = watch.New(w.roots, os.Getenv("ANOLE_WATCH") == "poll", func(cause error) {
			w.log.Warn("the system cannot watch more folders, so they are polled", "cause", cause)
		})
	}
	return w.feed.watcher != nil
}

// awaitChanges returns the paths that may have changed. Those are all the roots when a rescan is due, and when this
// process has just taken over from another.
func (w *Watch) awaitChanges(ctx context.Context, rescan time.Time) []string {
	ctx, cancel := context.WithDeadline(ctx, rescan)
	defer cancel()
	for w.feed.watcher != nil && ctx.Err() == nil {
		changed := w.feed.outsideDatabase(w.feed.watcher.Next(ctx))
		if len(changed) > 0 {
			return changed
		}
	}
	for ctx.Err() == nil && !w.tryToLead() {
		select {
		case <-ctx.Done():
		case <-time.After(takeOverEvery):
		}
	}
	return w.roots
}

func (w *Watch) update(ctx context.Context, changed []string) (*Report, error) {
	// Somebody may have removed the database meanwhile.
	err := w.in.DB.View(ctx, func(backend.Reader) error { return nil })
	isGone := errors.Is(err, backend.ErrNoDatabase)
	if w.feed.forTools && isGone {
		return nil, err
	}
	if !w.begun || isGone {
		report, err := w.begin(ctx)
		w.begun = err == nil
		return report, err
	}
	return w.in.write(ctx, func(r *run) error { return r.mirror(ctx, w.job(changed)) })
}

// begin does the first run, which also records the watched paths in the settings.
func (w *Watch) begin(ctx context.Context) (*Report, error) {
	if !w.feed.forTools {
		return w.in.ingest(ctx, w.req, &w.feed)
	}
	return w.in.write(ctx, func(r *run) error {
		next := r.now.Settings
		r.Access.Adopt(&next, w.feed.paths)
		if err := r.save(ctx, next); err != nil {
			return err
		}
		return r.mirror(ctx, w.job(w.roots))
	})
}

func (w *Watch) job(changed []string) job {
	return job{sources: w.feed.sources(changed), feed: &w.feed}
}

func (w *Watch) close() {
	if w.feed.watcher != nil {
		w.feed.watcher.Close()
		w.feed.watcher = nil
	}
	w.election.Resign()
}
