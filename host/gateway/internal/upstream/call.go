package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/internal/fault"
)

// A server has at most maxCalls running, so that one that hangs cannot hold all
// the gateway's workers. A further call waits slotPatience for its turn.
const (
	maxCalls     = 64
	slotPatience = 2 * time.Second
)

var errLate = errors.New("no answer in time")

// Request is a call of one of the server's tools.
type Request struct {
	Tool      string
	Arguments json.RawMessage
	Meta      map[string]any
	// Progress, if not nil, gets the parameters of each notification. It must not block.
	Progress func(map[string]any)
}

// Call returns the server's reply as it came. A call that may have run is never sent again.
func (s *Server) Call(ctx context.Context, req Request) (*transport.JSONRPCResponse, error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-time.After(slotPatience):
		return nil, fault.Fix(fault.New(fault.LimitExceeded, "the server %s has %d unanswered calls, so this one was not sent", s.Name, maxCalls), "Try again later.")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	response, again, err := s.attempt(ctx, req)
	if again {
		response, _, err = s.attempt(ctx, req)
	}
	return response, err
}

// Unreachable is the error for a server that did not get a call.
func (s *Server) Unreachable(cause error) error {
	return fault.Fix(fault.New(fault.ServerFailed, "the server %s cannot be reached: %w", s.Name, cause),
		"The tool did not run. Ask the user to check the server's configuration; the next call tries again.")
}

func (s *Server) attempt(ctx context.Context, req Request) (_ *transport.JSONRPCResponse, again bool, _ error) {
	c, release, err := s.acquire(ctx)
	defer release()
	if ctx.Err() != nil {
		return nil, false, ctx.Err()
	} else if err != nil {
		return nil, false, s.Unreachable(err)
	}
	response, err := c.call(ctx, req, s.opts.CallTimeout)
	switch {
	case err == nil:
		return response, false, nil
	case ctx.Err() != nil:
		go s.probe(c)
		return nil, false, ctx.Err()
	case neverRan(err):
		return nil, true, s.Unreachable(c.fail(err))
	case errors.Is(err, errLate):
		err = fmt.Errorf("it did not answer within %v (--call-timeout)", s.opts.CallTimeout)
		s.note(err)
		go s.probe(c)
	case c.stderr != nil && errors.Is(err, transport.ErrTransportClosed), c.life.Err() != nil:
		err = c.fail(err)
	default:
		// Other calls in the session may be going well.
		err = redacted(err)
		s.note(err)
		go s.probe(c)
	}
	return nil, false, fault.Fix(fault.New(fault.ServerFailed, "the server %s failed during the call of %s: %w", s.Name, req.Tool, err),
		"The tool may have run, so the call was not repeated. Check its effect before you call it again.")
}

// probe ends a connection that answers nothing any more, so that the next call gets a new one.
func (s *Server) probe(c *connection) {
	ctx, cancel := context.WithTimeout(c.life, min(s.opts.StartTimeout, s.opts.CallTimeout))
	defer cancel()
	_, err := answered(ctx, c.list)
	s.mu.Lock()
	defer s.mu.Unlock()
	// A server that does one thing at a time may be busy for another caller.
	if err != nil && (s.users == 0 || ctx.Err() == nil) {
		c.end(redacted(fmt.Errorf("it stopped answering: %w", err)))
	}
}

func (c *connection) call(ctx context.Context, req Request, timeout time.Duration) (*transport.JSONRPCResponse, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	late := time.AfterFunc(timeout, func() { cancel(errLate) })
	defer late.Stop()
	if c.stderr == nil { // a process's last reply is read to the end
		defer context.AfterFunc(c.life, func() { cancel(context.Cause(c.life)) })()
	}
	params := mcp.CallToolParams{Name: req.Tool, Arguments: req.Arguments}
	if len(req.Meta) > 0 || req.Progress != nil {
		params.Meta = &mcp.Meta{AdditionalFields: req.Meta}
	}
	if req.Progress != nil {
		// Two clients may have chosen the same token.
		token := fmt.Sprint("anole-", c.tokens.Add(1))
		params.Meta.ProgressToken = token
		c.progress.Store(token, func(fields map[string]any) {
			late.Reset(timeout)
			req.Progress(fields)
		})
		defer c.progress.Delete(token)
	}
	return answered(ctx, func(ctx context.Context) (*transport.JSONRPCResponse, error) {
		return tapped(ctx, mcp.MethodToolsCall, func(ctx context.Context) error {
			_, err := c.client.CallTool(ctx, mcp.CallToolRequest{Params: params})
			return err
		})
	})
}

// answered gives up when the context ends, even if ask is stuck in a write to a full pipe.
func answered[T any](ctx context.Context, ask func(context.Context) (T, error)) (none T, _ error) {
	var answer T
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = ask(ctx)
		done <- err
	}()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return answer, err
		}
	case <-ctx.Done():
	}
	return none, context.Cause(ctx)
}
