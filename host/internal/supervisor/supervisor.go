// Package supervisor runs plugins in worker processes, on behalf of the engine. It starts a worker on first use, stops
// it when idle, kills it at a deadline, and checks every reply against the plugin contract.
//
// Begin with calls.go, which has a method for each kind of plugin. A call goes from there through batch.go, which finds
// the item that made a batch fail, and exchange.go, which waits for the plugin's slot, to the worker in worker.go.
//
// Apart from a context's own, every error is an [*sdk.Error] that names the plugin. An error from a batched method
// means that no item can succeed. Any other failure is reported with the item that caused it.
package supervisor

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/anole/anole/host/internal/sandbox"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/reexec"
	"github.com/anole/anole/sdk"
)

// Options configure a [Supervisor].
type Options struct {
	// Log receives, at the debug level, what workers print and when they start
	// and stop. The default discards it.
	Log *slog.Logger
	// Output, if set, receives what workers print, as it is and from several goroutines.
	Output io.Writer
}

// Plugin says which plugin a call is for, and on what terms.
type Plugin struct {
	Module *plugin.Module
	// Process runs the module's command instead of its Wasm.
	Process bool
	Name    string
	// Settings should come from [CheckSettings].
	Settings sdk.Settings
	Limits   Limits
	// Verify, if set, is called before each start of the module's command, and
	// can prevent it.
	Verify func() error
	// Refusal, if set, fails every call, and nothing is started.
	Refusal error
	// Strict makes any crash or breach of the contract fail the whole call, without a search for the item at fault.
	// The errors of items are then only those that the plugin itself returned.
	Strict bool
}

// idleTimeout is how long an unused worker lives.
const idleTimeout = 5 * time.Minute

var errClosed = errors.New("the engine is closed")

// Supervisor owns the workers. It is safe for concurrent use.
type Supervisor struct {
	idle    time.Duration
	log     *slog.Logger
	output  io.Writer
	sandbox []string // the command of a Wasm worker

	lifetime context.Context // It ends at Close, and every worker with it.
	end      context.CancelFunc
	workers  sync.WaitGroup

	mu    sync.Mutex
	slots map[workerKey]*slot
}

// New returns a supervisor. It starts nothing yet.
func New(o Options) *Supervisor {
	lifetime, end := context.WithCancel(context.Background())
	return &Supervisor{
		idle:     idleTimeout,
		log:      cmp.Or(o.Log, slog.New(slog.DiscardHandler)),
		output:   cmp.Or(o.Output, io.Discard),
		sandbox:  reexec.Command(sandbox.Role),
		lifetime: lifetime,
		end:      end,
		slots:    make(map[workerKey]*slot),
	}
}

// Close kills every worker and waits until they are gone. Calls in progress
// and later ones fail with [sdk.Unavailable].
func (s *Supervisor) Close() {
	s.mu.Lock()
	s.end()
	for _, sl := range s.slots {
		sl.idle.Stop()
	}
	s.mu.Unlock()
	s.workers.Wait()
}
