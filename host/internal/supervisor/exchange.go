package supervisor

import (
	"context"
	"errors"
	"fmt"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// call is one request to one export.
type call struct {
	export  string
	request []byte
	timeout timeout
}

var errAbandoned = errors.New("a cancelled call did not end")

// exchange sends a call to the plugin's worker and returns the reply. The error is the context's, an [*sdk.Error] if no
// worker can be started, or else the failure of this call.
func (s *Supervisor) exchange(ctx context.Context, p Plugin, c call) ([]byte, error) {
	if p.Refusal != nil {
		return nil, sdk.Errorf(sdk.Unavailable, "%s", fault.Explain(p.Refusal))
	}
	if len(c.request) > maxMessage {
		return nil, sdk.Errorf(sdk.TooLarge, "the input is over the 2 GiB that a plugin can be sent: split it")
	}
	p.Limits.Memory = p.Limits.memoryFor(len(c.request), p.Process)
	reply, err := s.attempt(ctx, p, c, false)
	death, ok := errors.AsType[*deathError](err)
	if ok && death.mayBeInnocent {
		// Try again without other calls in the worker, so that a second crash is certainly this call's fault.
		reply, err = s.attempt(ctx, p, c, true)
	}
	switch {
	case err == nil:
		if err := checkHeaderSize(c.request, reply); err != nil {
			return nil, malformed(err)
		}
		return reply, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case s.lifetime.Err() != nil:
		return nil, unavailable(errClosed)
	}
	return nil, err
}

// attempt waits for a turn in the plugin's worker, and makes the call. To run alone, it takes all the turns.
func (s *Supervisor) attempt(ctx context.Context, p Plugin, c call, alone bool) ([]byte, error) {
	sl := s.enter(p)
	turns := int64(1)
	if alone {
		turns = sl.maxCalls
	}
	if err := sl.turns.Acquire(ctx, turns); err != nil {
		s.leave(sl)
		return nil, err
	}
	release := func() {
		sl.turns.Release(turns)
		s.leave(sl)
	}
	w, err := s.await(ctx, sl)
	if err != nil {
		release()
		return nil, unavailable(err)
	}

	// A plugin cannot be interrupted, so the call keeps its turn for as long
	// as it runs, even if the caller has gone.
	var reply []byte
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer release()
		reply, err = w.call(c, ctx.Done())
	}()
	select {
	case <-done:
		return reply, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func unavailable(err error) error { return sdk.Errorf(sdk.Unavailable, "%v", err) }

func malformed(err error) error {
	return fmt.Errorf("sent a reply that breaks the contract: %w", err)
}
