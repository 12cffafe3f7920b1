// Package jobs runs long work in the background, where it can be watched and cancelled.
package jobs

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/anole/anole/host/internal/progress"
)

// The states of a job.
const (
	Running   = "running"
	Done      = "done"
	Failed    = "failed"
	Cancelled = "cancelled"
)

// maxJobs is how many jobs a list keeps. The oldest finished ones make way for new ones.
const maxJobs = 32

// List is the jobs of one process.
type List struct {
	ctx  context.Context
	stop context.CancelFunc
	wg   sync.WaitGroup

	mu   sync.Mutex
	jobs []*Job
}

// Job is one piece of background work.
type Job struct {
	ID   string
	Kind string

	// Cancel asks the job to stop, and does not wait.
	Cancel context.CancelFunc

	done   chan struct{}
	mu     sync.Mutex
	status Status
}

// Status is a job at one moment.
type Status struct {
	State    string
	Progress progress.Progress
	Result   any
	Err      error
}

// New returns an empty list.
func New() *List {
	l := new(List)
	l.ctx, l.stop = context.WithCancel(context.Background())
	return l
}

// Start runs work in the background. The progress that work reports to its context becomes the job's.
func (l *List) Start(kind string, work func(context.Context) (any, error)) *Job {
	ctx, cancel := context.WithCancel(l.ctx)
	// The id is random, so that one from before a restart names no other job.
	id := kind + "-" + strings.ToLower(rand.Text()[:8])
	j := &Job{ID: id, Kind: kind, Cancel: cancel, done: make(chan struct{}), status: Status{State: Running}}
	ctx = progress.With(ctx, func(p progress.Progress) {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.status.Progress = p
	})

	l.mu.Lock()
	defer l.mu.Unlock()
	l.jobs = append(l.jobs, j)
	l.forgetOldest()
	l.wg.Go(func() {
		defer cancel()
		j.finish(work(ctx))
	})
	return j
}

// forgetOldest drops finished jobs until at most maxJobs are left, or all are running.
func (l *List) forgetOldest() {
	excess := len(l.jobs) - maxJobs
	l.jobs = slices.DeleteFunc(l.jobs, func(j *Job) bool {
		if excess <= 0 || j.Status().State == Running {
			return false
		}
		excess--
		return true
	})
}

func (j *Job) finish(result any, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	defer close(j.done)
	j.status.Err = err
	switch {
	case err == nil:
		j.status.State = Done
		j.status.Result = result
	case errors.Is(err, context.Canceled):
		j.status.State = Cancelled
	default:
		j.status.State = Failed
	}
}

// Status returns the job's state now.
func (j *Job) Status() Status {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.status
}

// Watch calls watch with the job's progress ten times a second, until the job
// ends, the context does, or watch returns false.
func (j *Job) Watch(ctx context.Context, watch func(progress.Progress) bool) Status {
	tick := time.Tick(100 * time.Millisecond)
	for {
		s := j.Status()
		if s.State != Running || !watch(s.Progress) {
			return s
		}
		select {
		case <-j.done:
		case <-tick:
		case <-ctx.Done():
			return j.Status()
		}
	}
}

// All returns the running jobs and the most recent others, oldest first.
func (l *List) All() []*Job {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.jobs)
}

// Close cancels every job and waits for them.
func (l *List) Close() {
	l.mu.Lock()
	l.stop()
	l.mu.Unlock()
	l.wg.Wait()
}
