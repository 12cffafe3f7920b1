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

const mayHaveRun = "The tool may have run, so the call was not repeated. Check its effect before you call it again."

var errTimeout = errors.New("no answer in time")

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
	if !s.opts.Slots.acquire(ctx, s) {
		err := fault.New(fault.LimitExceeded,
			"the server %s has too many unanswered calls, so this one was not sent", s.Name)
		return nil, fault.Fix(err, "Try again later.")
	}
	defer s.opts.Slots.release(s)

	response, mayRetry, err := s.attempt(ctx, req)
	if mayRetry {
		response, _, err = s.attempt(ctx, req)
	}
	return response, err
}

// Unreachable is the error for a server that did not get a call.
func (s *Server) Unreachable(cause error) error {
	return fault.Fix(fault.New(fault.ServerFailed, "the server %s cannot be reached: %w", s.Name, cause),
		"The tool did not run. Ask the user to check the server's configuration; the next call tries again.")
}

// attempt sends a call once. It may be retried if it certainly did not run, and a new connection could help.
func (s *Server) attempt(ctx context.Context, req Request) (_ *transport.JSONRPCResponse, mayRetry bool, _ error) {
	c, release, err := s.acquire(ctx)
	defer release()
	if ctx.Err() != nil {
		return nil, false, ctx.Err()
	}
	if err != nil {
		return nil, false, s.Unreachable(err)
	}

	number := c.calls.Add(1)
	response, err := c.call(ctx, req, number, s.opts.CallTimeout)
	refused, _ := errors.AsType[*refusal](err)
	switch {
	case err == nil:
		return response, false, nil
	case ctx.Err() != nil:
		go s.probe(c, number)
		return nil, false, fault.Fix(fault.New(fault.Cancelled, "the call of %s was cancelled", req.Tool), mayHaveRun)
	case refused != nil && !refused.lostSession:
		s.recordError(redacted(refused))
		return nil, false, s.Unreachable(redacted(refused))
	case refused != nil, neverRan(err):
		return nil, true, s.Unreachable(c.fail(err))
	case errors.Is(err, errTimeout):
		err = fmt.Errorf("it did not answer within %v (--call-timeout)", s.opts.CallTimeout)
		s.recordError(err)
		go s.probe(c, number)
	case c.isProcess() && errors.Is(err, transport.ErrTransportClosed), c.lifetime.Err() != nil:
		err = c.fail(err)
	default:
		// Other calls in the session may be going well, so the connection is ended only if a probe fails too.
		err = redacted(err)
		s.recordError(err)
		go s.probe(c, number)
	}
	failure := fault.New(fault.ServerFailed, "the server %s failed during the call of %s: %w", s.Name, req.Tool, err)
	return nil, false, fault.Fix(failure, mayHaveRun)
}

// probe checks after a failed call whether the connection still answers. If not, it ends the connection, so that the
// next call gets a new one.
func (s *Server) probe(c *connection, failedCall int64) {
	ctx, cancel := context.WithTimeout(c.lifetime, min(s.opts.StartTimeout, s.opts.CallTimeout))
	defer cancel()
	_, err := awaitAnswer(ctx, c.list)
	// A server that does one thing at a time may be busy with an earlier call, which has a deadline of its own.
	busy := false
	for _, other := range c.running.Range {
		busy = busy || other.(runningCall).number < failedCall
	}
	if err != nil && (!busy || ctx.Err() == nil) {
		c.end(redacted(fmt.Errorf("it stopped answering: %w", err)))
	}
}

// A runningCall is a call that has not been answered.
type runningCall struct {
	number   int64
	progress func(map[string]any)
}

// call sends a request, and waits until it is answered or has gone for a timeout without progress.
func (c *connection) call(
	ctx context.Context, req Request, number int64, timeout time.Duration,
) (*transport.JSONRPCResponse, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(timeout, func() { cancel(errTimeout) })
	defer deadline.Stop()
	// If an HTTP session ends, its calls are cancelled. If a process exits they are not, because its last reply may
	// still be in the pipe.
	if !c.isProcess() {
		stop := context.AfterFunc(c.lifetime, func() { cancel(context.Cause(c.lifetime)) })
		defer stop()
	}

	// The gateway makes its own progress token, because two clients may choose the same one, and because progress
	// extends the deadline even if the client has not asked for it.
	token := fmt.Sprint("anole-", number)
	meta := &mcp.Meta{ProgressToken: token, AdditionalFields: req.Meta}
	params := mcp.CallToolParams{Name: req.Tool, Arguments: req.Arguments, Meta: meta}
	c.running.Store(token, runningCall{number, func(fields map[string]any) {
		deadline.Reset(timeout)
		if req.Progress != nil {
			req.Progress(fields)
		}
	}})
	defer c.running.Delete(token)
	return awaitAnswer(ctx, func(ctx context.Context) (*transport.JSONRPCResponse, error) {
		return tapped(ctx, mcp.MethodToolsCall, func(ctx context.Context) error {
			_, err := c.client.CallTool(ctx, mcp.CallToolRequest{Params: params})
			return err
		})
	})
}

// awaitAnswer calls ask, and gives up when the context ends, even if ask is stuck in a write to a full pipe.
func awaitAnswer[T any](ctx context.Context, ask func(context.Context) (T, error)) (none T, _ error) {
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
