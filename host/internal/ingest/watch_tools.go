package ingest

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// toolPathsEvery is how often a server checks whether an assistant, through any process, has ingested another path.
const toolPathsEvery = time.Second

// FollowTools keeps up to date the paths that assistants have ingested, as far as the caller sees them, until the
// context ends. It leaves out the watched paths, which the caller watches already. It calls caughtUp once the paths
// that were there at the start are up to date, and reports as [Watch.Follow] does.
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
		now := in.toolPaths(ctx, own, paths)
		if !slices.Equal(now, paths) {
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

// toolPaths returns the outermost paths that assistants have ingested, apart from the caller's own. While the database
// cannot be read, it returns the current ones.
func (in *Ingester) toolPaths(ctx context.Context, own userpath.Set, current []string) []string {
	s, err := settings.Read(ctx, backend.OrEmpty(in.DB), in.Plugins)
	if err != nil {
		return current
	}
	isWatched := userpath.NewSet(current...)
	covered := userpath.Set{}
	return slices.DeleteFunc(in.Access.ToolPaths(s.Settings), func(path string) bool {
		if own.Holds(path) || covered.Holds(path) || in.Unfinished.has(path) && !isWatched[path] {
			return true
		}
		// The paths are in order, so a folder comes before the paths inside it.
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
	w := &Watch{in: in, log: log, feed: changeFeed{policy: in.Access, paths: paths, forTools: true}}
	w.setRoots(paths)
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() {
		done, err := w.CatchUp(ctx)
		caughtUp()
		if ctx.Err() == nil && (err != nil || done.isWorthReporting()) {
			report(done, err)
		}
		w.Follow(ctx, report)
	})
	return func() {
		cancel()
		wg.Wait()
	}
}
