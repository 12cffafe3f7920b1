package supervisor

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/anole/anole/host/plugin"
)

// A workerKey is what calls must have in common to share a worker.
type workerKey struct {
	module  *plugin.Module
	process bool
	memory  int64
}

// A slot holds one worker and the queue of calls for it. It outlasts crashes of the worker, and is removed when nobody
// has used it for a while.
type slot struct {
	workerKey
	verify   func() error
	maxCalls int64
	turns    *semaphore.Weighted // first come, first served

	// Supervisor.mu guards the fields below.
	worker *worker
	users  int
	idle   *time.Timer
}

var errIdle = errors.New("it was idle")

// enter returns the plugin's slot and keeps it until [Supervisor.leave].
func (s *Supervisor) enter(p Plugin) *slot {
	k := workerKey{p.Module, p.Process, p.Limits.memory(p.Process)}
	s.mu.Lock()
	defer s.mu.Unlock()
	sl := s.slots[k]
	if sl == nil {
		sl = &slot{workerKey: k, verify: p.Verify, maxCalls: 1}
		if p.Process {
			sl.maxCalls = int64(max(1, p.Module.Description.MaxCalls))
		}
		sl.turns = semaphore.NewWeighted(sl.maxCalls)
		sl.idle = time.AfterFunc(s.idle, func() { s.retire(sl) })
		s.slots[k] = sl
	}
	sl.users++
	sl.idle.Stop()
	return sl
}

func (s *Supervisor) leave(sl *slot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sl.users--
	if sl.users == 0 && s.lifetime.Err() == nil {
		sl.idle.Reset(s.idle)
	}
}

func (s *Supervisor) retire(sl *slot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if sl.users > 0 || s.slots[sl.workerKey] != sl {
		return // A caller came just as the timer fired.
	}
	delete(s.slots, sl.workerKey)
	if sl.worker != nil {
		sl.worker.stop(errIdle)
	}
}

// workerOf returns the slot's worker, which may still be starting.
func (s *Supervisor) workerOf(sl *slot) (*worker, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lifetime.Err() != nil {
		return nil, errClosed
	}
	if sl.worker == nil || sl.worker.lifetime.Err() != nil {
		w := newWorker(s.lifetime, sl.workerKey, s.log)
		w.verify = sl.verify
		w.output = s.output
		s.workers.Go(func() { w.run(s.sandbox) })
		sl.worker = w
	}
	return sl.worker, nil
}

// await returns the slot's worker once it is ready. The start goes on if ctx
// ends, because the next caller will want it too.
func (s *Supervisor) await(ctx context.Context, sl *slot) (*worker, error) {
	w, err := s.workerOf(sl)
	if err != nil {
		return nil, err
	}
	select {
	case <-w.ready:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.lifetime.Err() != nil {
		return nil, errClosed
	}
	return w, w.startErr
}
