package mcp

import (
	"context"
	"sync"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/internal/fault"
)

// A server answers the handshake at once, and indexes its paths in the background. Calls that come early wait a little.
const (
	// refreshGrace is how long after the server's start a call waits for the index to be brought up to date.
	refreshGrace = 2 * time.Second
	// firstResultsGrace is how long a call waits while nothing is indexed yet, since an empty answer would make the
	// assistant give up.
	firstResultsGrace = 20 * time.Second
)

// startBackground starts the work that goes on beside the calls, and returns a function that ends it.
func (s *server) startBackground(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() { s.announceChanges(ctx) })

	s.toolPathsRefreshed = make(chan struct{})
	wg.Go(func() { s.followToolPaths(ctx) })

	req := s.opts.Ingest
	if len(req.Paths) > 0 || len(req.Settings) > 0 || req.Sites {
		s.startupJob = s.start(s.indexer.CatchUp)
		wg.Go(func() {
			_, _ = s.user.Wait(ctx, s.startupJob) // The job logs its own outcome.
			if ctx.Err() != nil {
				_ = s.user.Cancel(s.startupJob)
			}
			s.indexer.Follow(ctx, s.logRun)
		})
	}
	return func() {
		cancel()
		wg.Wait()
	}
}

// followToolPaths keeps the paths that tools have ingested up to date, until the context ends.
func (s *server) followToolPaths(ctx context.Context) {
	onRefreshed := func() { close(s.toolPathsRefreshed) }
	s.user.FollowTools(ctx, s.indexer.Paths, onRefreshed, func(reply *host.IngestReply, err error) {
		// A database that was copied to a read-only mount is served as it is.
		if !fault.Is(err, fault.DatabaseReadOnly) {
			s.logRun(reply, err)
		}
	})
}

// awaitRefresh gives the first indexing a moment to finish. It waits longer for sites, since a stored page may have
// been hidden since the last run.
func (s *server) awaitRefresh(ctx context.Context) {
	grace := refreshGrace
	if s.opts.Ingest.Sites {
		grace = firstResultsGrace
	}
	if s.startupJob != "" {
		_, _ = s.wait(ctx, s.startupJob, grace-time.Since(s.started)) // The indexer remembers its outcome.
	}
	select {
	case <-s.toolPathsRefreshed:
	case <-ctx.Done():
	case <-time.After(refreshGrace - time.Since(s.started)):
	}
}

// awaitIndex is like [server.awaitRefresh], but also waits for the first documents. It returns warnings if the server's
// paths could not be indexed.
func (s *server) awaitIndex(ctx context.Context) (warnings []string) {
	ctx, cancel := context.WithTimeout(ctx, firstResultsGrace)
	defer cancel()
	s.awaitRefresh(ctx)
	s.awaitStartupJob(ctx, func(stats *host.Stats) bool { return stats.TotalDocuments > 0 })
	return s.staleWarnings()
}

// awaitStartupJob waits until the start-up job has ended, or until isEnough is true of the database.
func (s *server) awaitStartupJob(ctx context.Context, isEnough func(*host.Stats) bool) {
	if s.startupJob == "" {
		return
	}
	const pollInterval = 100 * time.Millisecond
	var limit time.Duration // The first check does not wait.
	for {
		// An error means that the job ended long ago, and has been forgotten after many later ones.
		job, err := s.wait(ctx, s.startupJob, limit)
		if err != nil || job.State != jobs.Running || ctx.Err() != nil {
			return
		}
		stats, err := s.engine.Stats(ctx)
		if err != nil || isEnough(stats) {
			return
		}
		limit = pollInterval
	}
}

// staleWarnings returns a warning for each reason why the server's own paths are not up to date.
func (s *server) staleWarnings() []string {
	failure := s.indexer.Failure()
	if failure != "" {
		return []string{"the server's folders could not be indexed, so results may be stale: " + failure}
	}
	return s.indexer.Unreadable()
}
