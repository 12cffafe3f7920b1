package web

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/indexer"
	"github.com/anole/anole/internal/fault"
)

const (
	// progressLifetime is how long a report of progress is shown. It has to expire, because a watch that turns out to
	// have nothing to do reports no end.
	progressLifetime = 3 * time.Second
	maxWarnings      = 20
)

// A monitor runs the server's indexer, and remembers its progress for the page.
type monitor struct {
	indexer *indexer.Indexer[*host.IngestReply]

	mu         sync.Mutex
	state      indexing
	reportedAt time.Time
}

// indexing is what the page is told of the indexer.
type indexing struct {
	// State is "" if there is nothing to index, "indexing" or "watching".
	State string `json:"state"`
	// Task says what Done and Total count.
	Task  string `json:"task,omitempty"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
	// Failure says why the server's paths are not up to date, or is "".
	Failure  string   `json:"failure,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

const (
	stateIndexing = "indexing"
	stateWatching = "watching"
)

// start indexes and watches in the background, until the function that it returns is called.
func (m *monitor) start(ctx context.Context, log *slog.Logger) (stop func()) {
	m.state.State = stateIndexing
	ctx, cancel := context.WithCancel(host.WithProgress(ctx, m.noteProgress))
	noteRun := func(reply *host.IngestReply, err error) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.state = indexing{State: stateWatching}
		m.reportedAt = time.Time{}
		if err == nil {
			m.state.Warnings = reply.Warnings[:min(len(reply.Warnings), maxWarnings)]
		} else if !errors.Is(err, context.Canceled) {
			log.Error("indexing failed", "cause", fault.Explain(err))
		}
	}

	var running sync.WaitGroup
	running.Go(func() {
		noteRun(m.indexer.CatchUp(ctx))
		m.indexer.Follow(ctx, noteRun)
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (m *monitor) noteProgress(progress host.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.state.Task = progress.Task
	m.state.Done = progress.Done
	m.state.Total = progress.Total
	m.reportedAt = time.Now()
}

func (m *monitor) current() indexing {
	m.mu.Lock()
	defer m.mu.Unlock()
	state := m.state
	if time.Since(m.reportedAt) < progressLifetime {
		state.State = stateIndexing
	}
	state.Failure = cmp.Or(strings.Join(m.indexer.Unreadable(), "; "), m.indexer.Failure())
	return state
}
