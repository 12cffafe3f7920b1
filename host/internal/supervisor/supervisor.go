// Package supervisor runs plugins in worker processes and stands between them
// and the engine. It starts a worker on first use, stops it when idle, kills it
// at a deadline, and checks every reply.
//
// Apart from a context's own, every error is an [*sdk.Error] that names the
// plugin. An error from a batched method means that no item can succeed;
// any other failure is reported with the item that caused it.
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
	// Idle is how long an unused worker lives. The default is five minutes.
	Idle time.Duration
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
	// Strict makes an error of any crash or breach of the contract in a batch,
	// instead of finding the item at fault. Items then have only the plugin's own errors.
	Strict bool
}

var errClosed = errors.New("the engine is closed")

// Supervisor owns the workers. It is safe for concurrent use.
type Supervisor struct {
	idle    time.Duration
	log     *slog.Logger
	output  io.Writer
	sandbox []string // the command of a Wasm worker

	life    context.Context // ends at Close, and every worker with it
	end     context.CancelFunc
	workers sync.WaitGroup

	mu    sync.Mutex
	slots map[key]*slot
}

// New returns a supervisor. It starts nothing yet.
func New(o Options) *Supervisor {
	life, end := context.WithCancel(context.Background())
	return &Supervisor{
		idle:    cmp.Or(o.Idle, 5*time.Minute),
		log:     cmp.Or(o.Log, slog.New(slog.DiscardHandler)),
		output:  cmp.Or(o.Output, io.Discard),
		sandbox: reexec.Command(sandbox.Role),
		life:    life,
		end:     end,
		slots:   make(map[key]*slot),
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

// Warm starts the plugin's worker in the background. If that fails, the first
// call tries again and reports why.
func (s *Supervisor) Warm(p Plugin) {
	if p.Refusal != nil {
		return
	}
	sl := s.enter(p)
	defer s.leave(sl)
	_, _ = s.workerOf(sl)
}
