package supervisor

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/anole/anole/host/plugin"
)

// key is what calls must have in common to share a worker.
type key struct {
	module  *plugin.Module
	process bool
	memory  int64
}

// slot is the place of one worker, and the queue for it. It outlasts crashes,
// and goes when nobody has used it for a while.
type slot struct {
	key
	verify   func() error
	maxCalls int64
	turns    *semaphore.Weighted // first come, first served

	// Guarded by Supervisor.mu.
	worker *worker
	users  int
	idle   *time.Timer
}

var errIdle = errors.New("it was idle")

// enter returns the plugin's slot and keeps it until [Supervisor.leave].
func (s *Supervisor) enter(p Plugin) *slot {
	k := key{p.Module, p.Process, p.Limits.memory(p.Process)}
	s.mu.Lock()
	defer s.mu.Unlock()
	sl := s.slots[k]
	if sl == nil {
		sl = &slot{key: k, verify: p.Verify, maxCalls: 1}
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
	if sl.users--; sl.users == 0 && s.life.Err() == nil {
		sl.idle.Reset(s.idle)
	}
}

func (s *Supervisor) retire(sl *slot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if sl.users > 0 || s.slots[sl.key] != sl {
		return // a caller came while the timer fired
	}
	delete(s.slots, sl.key)
	if sl.worker != nil {
		sl.worker.stop(errIdle)
	}
}

// workerOf returns the slot's worker, which may still be starting.
func (s *Supervisor) workerOf(sl *slot) (*worker, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return nil, errClosed
	}
	if sl.worker == nil || sl.worker.life.Err() != nil {
		w := newWorker(s.life, sl.key, s.log)
		w.verify, w.output = sl.verify, s.output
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
	if s.life.Err() != nil {
		return nil, errClosed
	}
	return w, w.startErr
}
