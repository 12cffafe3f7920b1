// Package upstream keeps one MCP server behind the gateway: its list of tools,
// and a connection that is made when it is needed.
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

	"github.com/anole/anole/host/gateway/internal/kept"
	"github.com/anole/anole/host/gateway/internal/servers"
)

// retryAfter spaces the attempts to list a server that has never worked.
const retryAfter = 30 * time.Second

// relistPatience is how long a call of an unknown tool waits for a busy server's list.
const relistPatience = 2 * time.Second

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

// Server is safe for concurrent use.
type Server struct {
	Name string
	// Key identifies its configuration.
	Key string

	spec  servers.Spec
	opts  Options
	life  context.Context
	close context.CancelCauseFunc
	tasks sync.WaitGroup

	mu     sync.Mutex
	tools  []Tool
	listed bool
	conn   *connection
	// gone is closed when conn has left no process.
	gone  chan struct{}
	users int
	idle  *time.Timer
	// lastError happened at lastErrorAt, and outlasts a recovery.
	lastError   error
	lastErrorAt time.Time
}

// New starts nothing. It has the tools of an earlier run, if there was one.
func New(spec servers.Spec, opts Options) *Server {
	s := &Server{Name: spec.Name, Key: spec.Key(), spec: spec, opts: opts}
	s.life, s.close = context.WithCancelCause(context.Background())
	s.listed = spec.Broken == nil && kept.Load(s.Key+".tools", &s.tools)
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

// Listing starts a server whose tools are unknown, unless it failed lately.
// The channel is closed when there is no more to wait for.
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
		s.connect() // nobody waits for it a second time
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
		ctx, cancel := context.WithTimeout(ctx, relistPatience)
		defer cancel()
		_ = s.relist(ctx, c) // the list that there is will do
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
	return c, s.release, context.Cause(c.life)
}

func (s *Server) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users--; s.users == 0 {
		s.idle.Reset(s.opts.Idle)
	}
}

// connect returns the live connection, or begins one. The lock is held.
func (s *Server) connect() *connection {
	if s.conn != nil && s.conn.life.Err() == nil {
		return s.conn
	}
	c := &connection{spec: s.spec, ready: make(chan struct{}), changed: make(chan struct{}, 1)}
	c.life, c.end = context.WithCancelCause(s.life)
	previous := s.gone
	if s.conn = c; s.life.Err() != nil {
		close(c.ready)
	} else {
		s.users++
		gone := make(chan struct{})
		s.gone = gone
		s.tasks.Go(func() {
			defer close(gone)
			if previous != nil {
				<-previous // it may hold a port or a lock
			}
			s.run(c)
			c.tasks.Wait()
		})
	}
	return c
}

func (s *Server) run(c *connection) {
	s.opts.Log.Debug("starting", "server", s.Name)
	late := time.AfterFunc(s.opts.StartTimeout, func() {
		_ = c.fail(fmt.Errorf("it did not start within %v (--start-timeout)", s.opts.StartTimeout))
	})
	err := c.open(c.life, s.opts.Version)
	if err == nil {
		err = s.relist(c.life, c)
	}
	if late.Stop(); err != nil {
		s.note(c.fail(err))
	}
	close(c.ready)
	s.release()
	for err == nil {
		select {
		case <-c.life.Done():
			s.note(context.Cause(c.life))
			return
		case <-c.changed:
			ctx, cancel := context.WithTimeout(c.life, s.opts.StartTimeout)
			if err := s.relist(ctx, c); err != nil && c.life.Err() == nil {
				s.note(redacted(fmt.Errorf("list its tools: %w", err)))
			}
			cancel()
		}
	}
}

func (s *Server) relist(ctx context.Context, c *connection) error {
	_, err := answered(ctx, func(ctx context.Context) (struct{}, error) {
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
	same := s.listed && reflect.DeepEqual(tools, s.tools)
	s.tools, s.listed = tools, true
	s.mu.Unlock()
	if !same {
		if err := kept.Save(s.Key+".tools", tools); err != nil {
			s.opts.Log.Warn("the list of tools is not kept for the next start", "server", s.Name, "cause", err)
		}
		s.opts.Changed()
	}
}

func (s *Server) note(err error) {
	if errors.Is(err, errStopped) {
		return
	}
	s.opts.Log.Warn("a server failed", "server", s.Name, "cause", err)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastError, s.lastErrorAt = err, time.Now()
}

// Health is a server's state: idle, starting, running or failed.
type Health struct {
	Name        string    `json:"name"`
	State       string    `json:"state"`
	Tools       int       `json:"tools"`
	LastError   string    `json:"last_error,omitempty"`
	LastErrorAt time.Time `json:"last_error_at,omitzero"`
}

// The states that mean that tools may be missing.
const (
	Starting = "starting"
	Failed   = "failed"
)

// Health starts nothing.
func (s *Server) Health() Health {
	s.mu.Lock()
	defer s.mu.Unlock()
	h := Health{Name: s.Name, State: "idle", Tools: len(s.tools), LastErrorAt: s.lastErrorAt.Truncate(time.Second)}
	if s.lastError != nil {
		h.LastError = s.lastError.Error()
	}
	if s.conn == nil {
		return h
	}
	if cause := context.Cause(s.conn.life); cause == nil {
		select {
		case <-s.conn.ready:
			h.State = "running"
		default:
			h.State = Starting
		}
	} else if !errors.Is(cause, errStopped) {
		h.State, h.LastError = Failed, cause.Error()
	}
	return h
}
