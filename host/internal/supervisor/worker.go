package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/transport"
)

// A worker is one run of a module's process. After a crash, the slot gets a new worker.
type worker struct {
	workerKey
	verify func() error
	log    *slog.Logger
	output io.Writer

	lifetime context.Context // ends when the process dies or is to be killed
	stop     context.CancelCauseFunc

	ready chan struct{} // closed when the fields below are set
	// startErr is why the worker is of no use.
	startErr    error
	child       *child
	conn        *grpc.ClientConn
	description sdk.Module

	calls atomic.Int64 // how many it has been given since it became ready
}

var errNoExport = errors.New("does not implement the call")

// deathError says that the worker died during a call.
type deathError struct {
	message string
	// mayBeInnocent is set if the worker had other calls, before this one or beside
	// it, any of which may be the cause.
	mayBeInnocent bool
}

func (e *deathError) Error() string { return e.message }

func newWorker(parent context.Context, k workerKey, log *slog.Logger) *worker {
	w := &worker{workerKey: k, log: log.With("module", k.module.Description.Name), ready: make(chan struct{})}
	w.lifetime, w.stop = context.WithCancelCause(parent)
	return w
}

// call makes one call within its limits. Once abandoned is closed, the call
// has only a short grace left.
func (w *worker) call(c call, abandoned <-chan struct{}) ([]byte, error) {
	w.calls.Add(1)
	reply, err := w.invoke(c, abandoned)
	if death, ok := errors.AsType[*deathError](err); ok {
		death.mayBeInnocent = w.calls.Load() > 1
	}
	return reply, err
}

func (w *worker) invoke(c call, abandoned <-chan struct{}) ([]byte, error) {
	type result struct {
		reply []byte
		err   error
	}
	done := make(chan result, 1)
	go func() {
		reply, err := transport.Call(w.lifetime, w.conn, c.export, c.request, maxReply(c.request))
		done <- result{reply, err}
	}()

	watch := stopwatch{timeout: c.timeout}
	ticker := time.NewTicker(watch.interval())
	defer ticker.Stop()
	memoryTicker := time.NewTicker(memoryInterval)
	defer memoryTicker.Stop()
	var grace <-chan time.Time
	for {
		select {
		case r := <-done:
			return r.reply, w.explain(c, r.err)
		case <-ticker.C:
			if !watch.tick(w.child.processorTime) {
				continue
			}
			err := fmt.Errorf("did not answer within %v and was stopped: raise its timeout if it needs longer",
				c.timeout.length)
			w.stop(err)
			return nil, err
		case <-memoryTicker.C:
			if w.child.resident() > w.maxResident(c) {
				w.stop(fmt.Errorf("ran out of memory at its limit of %d MiB: "+
					"raise the limit if the input is meant to be this large", w.memory>>20))
			}
		case <-abandoned:
			abandoned = nil
			grace = time.After(cancelGrace)
		case <-grace:
			w.stop(errAbandoned)
		}
	}
}

// maxResident returns the memory at which the worker is killed. A sandbox enforces its guest's limit by itself, so for
// a sandbox this only catches the memory that it cannot count.
func (w *worker) maxResident(c call) int64 {
	if w.process {
		return w.memory
	}
	// The messages are copied several times between gRPC's buffers and the guest.
	const messageCopies = 6
	return w.memory + sandboxMemory + messageCopies*int64(len(c.request))
}

// explain turns an error of gRPC into one that says what happened to the plugin.
func (w *worker) explain(c call, err error) error {
	st := status.Convert(err)
	switch st.Code() {
	case codes.OK:
		return nil
	case codes.Unimplemented:
		return fmt.Errorf("%w %q", errNoExport, c.export)
	case codes.ResourceExhausted:
		return fmt.Errorf("could not exchange so large a message; a reply may have %d MiB (%s)",
			maxReply(c.request)>>20, st.Message())
	case codes.Unavailable, codes.Canceled:
		// The connection breaks a moment before the exit status is known.
		select {
		case <-w.lifetime.Done():
		case <-time.After(time.Second):
			w.stop(fmt.Errorf("broke its connection (%s)", st.Message()))
		}
	}
	if w.lifetime.Err() != nil {
		return &deathError{message: context.Cause(w.lifetime).Error()}
	}
	return errors.New(st.Message())
}
