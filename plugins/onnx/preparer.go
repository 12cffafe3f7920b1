package onnx

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/ortlib"
	"github.com/anole/anole/plugins/onnx/internal/prepared"
	"github.com/anole/anole/sdk"
)

// pollWait is how long a call waits for a download before it reports progress.
const pollWait = 150 * time.Millisecond

// errMissing marks a failure that a fetch would put right.
var errMissing = errors.New("has not been downloaded yet, or its copy is damaged")

func missingModel(name string) error { return fmt.Errorf("the model %s %w", name, errMissing) }

func isMissing(err error) bool {
	return errors.Is(err, errMissing) || errors.Is(err, ortlib.ErrMissing)
}

// model is anything that is downloaded once and loaded by each worker.
type model interface {
	// inspect identifies the model, and load also makes it ready to run. Neither uses the network, and both are cheap
	// once it is loaded.
	inspect() (sdk.Model, error)
	load() (sdk.Model, error)
	// fetch downloads or writes whatever is missing, and may take minutes.
	fetch(download.Report) error
}

// preparer answers the host's polls about one model, and runs at most one
// download for it.
type preparer struct {
	mu  sync.Mutex
	job *job
}

// job is a download in the background.
type job struct {
	progress atomic.Pointer[sdk.Progress]
	done     chan struct{}
	// err is set before done is closed.
	err error
}

func (p *preparer) prepare(m model, goal sdk.Goal) (sdk.Status, error) {
	switch goal {
	case sdk.Inspect:
		return status(m.inspect())
	case sdk.Load:
		// If every file is here, a fetch downloads nothing, and only converts the weights for the engine.
		identity, err := m.load()
		if !errors.Is(err, prepared.ErrUnwritten) {
			return status(identity, err)
		}
		return p.fetch(m)
	case sdk.Fetch:
		return p.fetch(m)
	}
	return sdk.Status{}, sdk.Errorf(sdk.Unsupported, "the goal %q is unknown", goal)
}

// fetch starts a download unless the model loads without one, and waits up to pollWait for it to end.
func (p *preparer) fetch(m model) (sdk.Status, error) {
	p.mu.Lock()
	if p.job == nil {
		identity, err := m.load()
		if !isMissing(err) && !errors.Is(err, prepared.ErrUnwritten) {
			p.mu.Unlock()
			return status(identity, err)
		}
		p.job = start(m)
	}
	j := p.job
	p.mu.Unlock()

	select {
	case <-time.After(pollWait):
		return sdk.Status{Progress: j.progress.Load()}, nil
	case <-j.done:
	}
	// The outcome is reported only once, so that the next fetch tries again.
	p.mu.Lock()
	if p.job == j {
		p.job = nil
	}
	p.mu.Unlock()
	// The model is loaded even if the download failed. That may have been hours ago, and another process may have
	// fetched it since.
	identity, err := m.load()
	if err != nil && j.err != nil {
		err = j.err
	}
	return status(identity, err)
}

func start(m model) *job {
	j := &job{done: make(chan struct{})}
	j.progress.Store(&sdk.Progress{Task: "preparing the model"})
	go func() {
		defer close(j.done)
		j.err = m.fetch(func(p sdk.Progress) { j.progress.Store(&p) })
	}()
	return j
}

// status turns the outcome of a load into the answer for the host. A failure without a code counts as temporary.
func status(identity sdk.Model, err error) (sdk.Status, error) {
	switch {
	case err == nil:
		return sdk.Status{Model: &identity}, nil
	case errors.As(err, new(*sdk.Error)):
		return sdk.Status{}, err
	case isMissing(err):
		return sdk.Status{}, sdk.Errorf(sdk.Unavailable, "%v; an ingest or a sync downloads it", err)
	}
	return sdk.Status{}, sdk.Errorf(sdk.Unavailable, "%v", err)
}

// await returns once a model is loaded. Each call needs it, since the host does not prepare a restarted worker again.
func (p *preparer) await(m model) error {
	for {
		status, err := p.prepare(m, sdk.Load)
		if err != nil || status.Model != nil {
			return err
		}
	}
}
