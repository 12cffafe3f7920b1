package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

const (
	// progressLifetime is how long a report of progress is shown. A watch that finds nothing to do does not say so.
	progressLifetime = 3 * time.Second
	maxWarnings      = 20
	// maxCheckedPaths bounds the work for a status, since a shell's wildcard can name thousands of files.
	maxCheckedPaths = 20
)

// indexer keeps the server's own paths up to date, and remembers how that is going.
type indexer struct {
	paths []string

	mu         sync.Mutex
	state      indexing
	reportedAt time.Time
}

// indexing is what the page is told of an [indexer].
type indexing struct {
	// State is "" if there is nothing to index, "indexing" or "watching".
	State string `json:"state"`
	// Task says what Done and Total count.
	Task  string `json:"task,omitempty"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
	// Failure is why the last run could index nothing, if it could not.
	Failure  string   `json:"failure,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

const (
	stateIndexing = "indexing"
	stateWatching = "watching"
)

// start indexes and watches in the background, until the function that it returns is called.
func (x *indexer) start(ctx context.Context, engine *host.Engine, req host.IngestRequest, log *slog.Logger) func() {
	x.paths = slices.DeleteFunc(slices.Clone(req.Paths), host.IsAddress)
	x.state.State = stateIndexing
	ctx, cancel := context.WithCancel(host.WithProgress(ctx, x.noteProgress))
	noteRun := func(reply *host.IngestReply, err error) {
		if errors.Is(err, context.Canceled) {
			return
		}
		if err != nil {
			log.Error("indexing failed", "cause", fault.Explain(err))
		}
		x.noteRun(reply, err)
	}

	var running sync.WaitGroup
	running.Go(func() {
		watch := engine.Watch(req)
		noteRun(watch.CatchUp(ctx))
		watch.Follow(ctx, noteRun)
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (x *indexer) noteProgress(progress host.Progress) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.state.Task = progress.Task
	x.state.Done = progress.Done
	x.state.Total = progress.Total
	x.reportedAt = time.Now()
}

func (x *indexer) noteRun(reply *host.IngestReply, err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.state = indexing{State: stateWatching}
	x.reportedAt = time.Time{}
	if err != nil {
		x.state.Failure = fault.Explain(err)
		return
	}
	x.state.Warnings = reply.Warnings[:min(len(reply.Warnings), maxWarnings)]
}

func (x *indexer) current() indexing {
	x.mu.Lock()
	defer x.mu.Unlock()
	state := x.state
	if time.Since(x.reportedAt) < progressLifetime {
		state.State = stateIndexing
	}
	for _, path := range x.paths[:min(len(x.paths), maxCheckedPaths)] {
		if _, err := os.Stat(userpath.Real(path)); err != nil {
			state.Failure = fmt.Sprintf("%s cannot be read: %v", path, errors.Unwrap(err))
		}
	}
	return state
}
