package supervisor

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

func TestWorkerIsSharedThenStopsWhenIdle(t *testing.T) {
	r := newRig(t, true)
	r.idle = 500 * time.Millisecond
	r.expect("count", "1")
	r.expect("sleep 700ms", "1") // A worker is not idle during a call.
	r.expect("count", "3")
	r.log.await(t, "it was idle", 1)
	r.expect("count", "1")
}

func TestWorkerKilledBetweenCallsIsReplaced(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		r.expect("count", "1")
		worker, err := os.FindProcess(r.log.pids()[0])
		if err == nil {
			err = worker.Kill()
		}
		if err != nil {
			t.Fatal(err)
		}
		r.expect("count", "1")
	})
}

func TestMaxCallsIsRespected(t *testing.T) {
	r := newRig(t, true)
	// All the calls together take longer than this, so queueing must not count.
	r.plugin.Limits.Timeout = time.Second
	running := make([]string, 16)
	var calls sync.WaitGroup
	for i := range running {
		calls.Go(func() { running[i] = r.ask("sleep 150ms") })
	}
	calls.Wait()
	if slices.Sort(running); !slices.Equal(slices.Compact(slices.Clone(running)), []string{"1", "2"}) {
		t.Errorf("the calls saw %q running, want 1 and 2", running)
	}
}

func TestBystanderIsRetried(t *testing.T) {
	testenv.OnlyInCI(t, "it waits for slow calls")
	for _, fault := range []string{"loop", "panic"} {
		t.Run(fault, func(t *testing.T) {
			r := newRig(t, true)
			var bystander sync.WaitGroup
			defer bystander.Wait()
			bystander.Go(func() { r.expect("sleep 1s", "1") })
			r.log.await(t, "sleeping", 1)

			hasty := r.plugin
			hasty.Limits.Timeout = 200 * time.Millisecond
			got, err := r.Load(t.Context(), hasty, files(fault))
			if err != nil {
				t.Fatal(err)
			}
			wantError(t, got[0].Err, sdk.Failed)
			r.log.await(t, "sleeping", 2)
		})
	}
}

// abandon makes a call, and cancels it once the misfit has printed a phrase.
func (r *rig) abandon(text, phrase string) {
	r.t.Helper()
	ctx, cancel := context.WithCancel(r.t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() {
		_, err := r.Load(ctx, r.plugin, files(text, "more"))
		done <- err
	}()
	r.log.await(r.t, phrase, 1)
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		r.t.Errorf("got %v, want the context's error", err)
	}
}

func TestCancelledLoopIsStopped(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		r.plugin.Limits.Timeout = time.Hour
		r.abandon("loop", "looping")
		r.expect("fine", "fine")
		r.log.await(t, errAbandoned.Error(), 1)
	})
}

func TestCancelledShortCallKeepsItsWorker(t *testing.T) {
	r := newRig(t, true)
	r.abandon("sleep 300ms", "sleeping")
	r.expect("sleep 1200ms", "2")
	if pids := r.log.pids(); len(pids) != 1 {
		t.Errorf("%d workers were started, want 1", len(pids))
	}
}

func TestCancelDuringStart(t *testing.T) {
	r := newRig(t, false)
	ctx, cancel := context.WithCancel(t.Context())
	read := r.plugin.Module.Wasm
	returned := make(chan struct{})
	r.plugin.Module.Wasm = func() ([]byte, error) {
		cancel()
		<-returned
		return read()
	}
	_, err := r.Load(ctx, r.plugin, files("a"))
	close(returned)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	r.expect("fine", "fine")
}

func TestCloseEndsCalls(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		r.plugin.Limits.Timeout = time.Hour
		done := make(chan error)
		go func() {
			_, err := r.Load(t.Context(), r.plugin, files("loop"))
			done <- err
		}()
		r.log.await(t, "looping", 1)
		r.Close()
		wantError(t, <-done, sdk.Unavailable, "closed")
		_, err := r.Load(t.Context(), r.plugin, files("fine"))
		wantError(t, err, sdk.Unavailable, "closed")
	})
}

func TestCloseDuringStart(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		// Unlike a call, this does not wait until the worker is ready.
		if _, err := r.workerOf(r.enter(r.plugin)); err != nil {
			t.Fatal(err)
		}
		r.Close()
		r.log.await(t, "worker stopped", 1)
	})
}
