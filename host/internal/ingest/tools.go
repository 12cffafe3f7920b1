package ingest

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// toolPathsEvery is how often a server looks whether a tool, in any process, has ingested another path.
const toolPathsEvery = time.Second

// Unfinished has the paths whose ingest by a tool is running or was cancelled. A watch does not take them on, as it
// would do the work that the tool is to report, or that was called off. The zero value is ready.
type Unfinished struct{ paths sync.Map }

func (u *Unfinished) begin(ctx context.Context, grants []access.Grant) (end func()) {
	for _, grant := range grants {
		u.paths.Store(grant.Path, true)
	}
	return func() {
		if ctx.Err() != nil {
			return
		}
		for _, grant := range grants {
			u.paths.Delete(grant.Path)
		}
	}
}

func (u *Unfinished) has(path string) bool {
	_, found := u.paths.Load(path)
	return found
}

// FollowTools keeps up to date what tools have ingested within the caller's sight, until the context ends. It leaves
// out the paths that the caller watches anyway. It calls caughtUp once what was there at the start has been dealt
// with, and reports as [Watch.Follow] does.
func (in *Ingester) FollowTools(
	ctx context.Context, watched []string, log *slog.Logger, caughtUp func(), report func(*Report, error),
) {
	caughtUp = sync.OnceFunc(caughtUp)
	defer caughtUp()
	own := userpath.Set{}
	for _, path := range watched {
		own[userpath.Real(path)] = true
	}
	var paths []string
	stop := func() {}
	for ctx.Err() == nil {
		if now := in.toolPaths(ctx, own, paths); !slices.Equal(now, paths) {
			stop()
			paths = now
			stop = in.startToolWatch(ctx, paths, log, caughtUp, report)
		}
		if len(paths) == 0 {
			caughtUp()
		}
		select {
		case <-ctx.Done():
		case <-time.After(toolPathsEvery):
		}
	}
	stop()
}

// toolPaths returns the paths to watch for tools. They stay the current ones while the database cannot be read.
func (in *Ingester) toolPaths(ctx context.Context, own userpath.Set, current []string) (paths []string) {
	err := backend.OrEmpty(in.DB).View(ctx, func(db backend.Reader) error {
		paths = in.Access.ToolPaths(db.State().Settings)
		return nil
	})
	if err != nil {
		return current
	}
	isWatched := userpath.NewSet(current...)
	covered := userpath.Set{}
	return slices.DeleteFunc(paths, func(path string) bool {
		if own.Holds(path) || covered.Holds(path) || in.Unfinished.has(path) && !isWatched[path] {
			return true
		}
		// The paths are in order, so a folder comes before those that it brings along.
		covered[path] = true
		return false
	})
}

// startToolWatch watches some paths in the background until stop is called.
func (in *Ingester) startToolWatch(
	ctx context.Context, paths []string, log *slog.Logger, caughtUp func(), report func(*Report, error),
) (stop func()) {
	if len(paths) == 0 {
		return func() {}
	}
	w := &Watch{in: in, log: log, paths: paths, forTools: true}
	w.setRoots(paths)
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() {
		done, err := w.CatchUp(ctx)
		caughtUp()
		if ctx.Err() == nil && (err != nil || done.isNews()) {
			report(done, err)
		}
		w.Follow(ctx, report)
	})
	return func() {
		cancel()
		wg.Wait()
	}
}
