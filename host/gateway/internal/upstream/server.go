// Package upstream manages one MCP server behind the gateway: its list of tools, and a connection that is made when it
// is needed and ended when it is idle.
//
// Begin with [Server] and [Server.Call]. A connection is a child process (process.go) or an HTTP session.
package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/anole/anole/host/gateway/internal/diskcache"
	"github.com/anole/anole/host/gateway/internal/servers"
)

// retryAfter is the least time between attempts to list a server that has never worked.
const retryAfter = 30 * time.Second

// refreshTimeout is how long a call of an unknown tool waits for a busy server's list.
const refreshTimeout = 2 * time.Second

// Tool is a definition as its server gave it.
type Tool struct {
	Name, Title, Description               string
	InputSchema, OutputSchema, Annotations json.RawMessage
}

// Options are shared by all servers.
type Options struct {
	Version                         string
	Idle, StartTimeout, CallTimeout time.Duration
	Log                             *slog.Logger
	Slots                           *Slots
	// Changed is called after a server's tools have changed.
	Changed func()
}

// A Server is one MCP server behind the gateway. It is safe for concurrent use.
type Server struct {
	Name string
	// Key identifies its configuration.
	Key string

	spec     servers.Spec
	opts     Options
	lifetime context.Context
	close    context.CancelCauseFunc
	tasks    sync.WaitGroup

	mu     sync.Mutex
	tools  []Tool
	listed bool
	conn   *connection
	// gone is closed when conn has ended and its process has exited.
	gone  chan struct{}
	users int
	idle  *time.Timer
	// lastError is the latest failure, which is still reported after the server has recovered.
	lastError   error
	lastErrorAt time.Time
}

// New returns a server that is not running yet. It has the cached tools of an earlier run, if there was one.
func New(spec servers.Spec, opts Options) *Server {
	s := &Server{Name: spec.Name, Key: spec.Key(), spec: spec, opts: opts}
	s.lifetime, s.close = context.WithCancelCause(context.Background())
	s.listed = spec.Broken == nil && diskcache.Load(s.Key+".tools", &s.tools)
	s.idle = time.AfterFunc(opts.Idle, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.conn != nil && s.users == 0 {
			s.conn.end(errStopped)
		}
	})
	return s
}

// Close ends the server's processes, and waits for that.
func (s *Server) Close() {
	s.mu.Lock()
	s.idle.Stop()
	s.close(errStopped)
	s.mu.Unlock()
	s.tasks.Wait()
}

// Tools returns the latest list, which must not be changed, and whether there ever was one.
func (s *Server) Tools() (tools []Tool, listed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tools, s.listed
}

// Listing starts a server whose tools are unknown, unless it has failed lately. It returns a channel that is closed
// once the tools are known or the start has failed. For a server that has failed before, it is closed at once.
func (s *Server) Listing() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.listed:
	case s.conn == nil:
		return s.connect().ready
	case s.lastError == nil:
		return s.conn.ready
	case time.Since(s.lastErrorAt) > retryAfter:
		s.connect() // It has failed before, so nobody waits for it this time.
	}
	done := make(chan struct{})
	close(done)
	return done
}

// Refresh lists the server again, and starts it if need be.
func (s *Server) Refresh(ctx context.Context) error {
	c, release, err := s.acquire(ctx)
	defer release()
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
		defer cancel()
		_ = s.relist(ctx, c) // If this fails, the earlier list stays.
	}
	return err
}

// acquire returns a connection that is not stopped as idle until it is released.
func (s *Server) acquire(ctx context.Context) (_ *connection, release func(), _ error) {
	s.mu.Lock()
	c := s.connect()
	s.users++
	s.mu.Unlock()
	select {
	case <-c.ready:
	case <-ctx.Done():
		return nil, s.release, ctx.Err()
	}
	return c, s.release, context.Cause(c.lifetime)
}

func (s *Server) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users--
	if s.users == 0 {
		s.idle.Reset(s.opts.Idle)
	}
}

// connect returns the live connection, or begins a new one. The caller must hold the lock.
func (s *Server) connect() *connection {
	if s.conn != nil && s.conn.lifetime.Err() == nil {
		return s.conn
	}
	c := &connection{spec: s.spec, ready: make(chan struct{}), changed: make(chan struct{}, 1)}
	c.lifetime, c.end = context.WithCancelCause(s.lifetime)
	s.conn = c
	if s.lifetime.Err() != nil {
		close(c.ready)
		return c
	}

	s.users++ // The start counts as a use, which run releases.
	previousGone := s.gone
	gone := make(chan struct{})
	s.gone = gone
	s.tasks.Go(func() {
		defer close(gone)
		if previousGone != nil {
			<-previousGone // The previous process may still hold a port or a lock.
		}
		s.run(c)
		c.tasks.Wait()
	})
	return c
}

// run starts a connection, and then keeps the list of tools up to date until the connection ends.
func (s *Server) run(c *connection) {
	err := s.start(c)
	close(c.ready)
	s.release()
	if err != nil {
		return
	}

	for {
		select {
		case <-c.lifetime.Done():
			s.recordError(context.Cause(c.lifetime))
			return
		case <-c.changed:
			ctx, cancel := context.WithTimeout(c.lifetime, s.opts.StartTimeout)
			err := s.relist(ctx, c)
			cancel()
			if err != nil && c.lifetime.Err() == nil {
				s.recordError(redacted(fmt.Errorf("list its tools: %w", err)))
			}
		}
	}
}

// start opens a connection and lists its tools. If that fails, it ends the connection.
func (s *Server) start(c *connection) error {
	s.opts.Log.Debug("starting", "server", s.Name)
	deadline := time.AfterFunc(s.opts.StartTimeout, func() {
		_ = c.fail(fmt.Errorf("it did not start within %v (--start-timeout)", s.opts.StartTimeout))
	})
	err := c.open(c.lifetime, s.opts.Version)
	if err == nil {
		err = s.relist(c.lifetime, c)
	}
	deadline.Stop()
	if err != nil {
		s.recordError(c.fail(err))
	}
	return err
}

// relist asks a connection for its tools, and stores those that the user has left on.
func (s *Server) relist(ctx context.Context, c *connection) error {
	_, err := awaitAnswer(ctx, func(ctx context.Context) (struct{}, error) {
		c.listing.Lock()
		defer c.listing.Unlock()
		tools, err := c.list(ctx)
		if err == nil {
			s.store(slices.DeleteFunc(tools, func(t Tool) bool { return !s.spec.Allows(t.Name) }))
		}
		return struct{}{}, err
	})
	return err
}

func (s *Server) store(tools []Tool) {
	s.mu.Lock()
	isSame := s.listed && reflect.DeepEqual(tools, s.tools)
	s.tools = tools
	s.listed = true
	s.mu.Unlock()
	if isSame {
		return
	}

	if err := diskcache.Save(s.Key+".tools", tools); err != nil {
		s.opts.Log.Warn("the list of tools is not kept for the next start", "server", s.Name, "cause", err)
	}
	s.opts.Changed()
}

func (s *Server) recordError(err error) {
	if errors.Is(err, errStopped) {
		return
	}
	s.opts.Log.Warn("a server failed", "server", s.Name, "cause", err)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastError = err
	s.lastErrorAt = time.Now()
}

// Health is what health_check reports of one server.
type Health struct {
	Name        string    `json:"name"`
	State       string    `json:"state"`
	Tools       int       `json:"tools"`
	LastError   string    `json:"last_error,omitempty"`
	LastErrorAt time.Time `json:"last_error_at,omitzero"`
}

// The values of [Health.State].
const (
	Idle     = "idle"
	Starting = "starting"
	Running  = "running"
	Failed   = "failed"
)

// Health returns the server's state, without starting it.
func (s *Server) Health() Health {
	s.mu.Lock()
	defer s.mu.Unlock()
	h := Health{Name: s.Name, State: Idle, Tools: len(s.tools), LastErrorAt: s.lastErrorAt.Truncate(time.Second)}
	if s.lastError != nil {
		h.LastError = s.lastError.Error()
	}
	if s.conn == nil {
		return h
	}

	cause := context.Cause(s.conn.lifetime)
	if cause == nil {
		select {
		case <-s.conn.ready:
			h.State = Running
		default:
			h.State = Starting
		}
	} else if !errors.Is(cause, errStopped) {
		h.State = Failed
		h.LastError = cause.Error()
	}
	return h
}
