package rpc

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/anole/anole/host/internal/httpd"
	"github.com/anole/anole/internal/fault"
)

// toolWorkers is how many calls run at once on stdio, and the most that the library
// allows. Calls that wait for a job or for another server must leave room for the rest.
const toolWorkers = 100

// Server is an MCP server on either transport.
type Server struct {
	*mcpserver.MCPServer
	Log *slog.Logger
	// MaxReply, unless zero, is the budget for every client.
	MaxReply int
	// calls is the number of calls that are running, and started that of all calls so far.
	calls   atomic.Int32
	started atomic.Int64
}

// NewServer returns a server without tools. A nil log discards.
func NewServer(name, version string, log *slog.Logger, options ...mcpserver.ServerOption) *Server {
	log = cmp.Or(log, slog.New(slog.DiscardHandler))
	options = append(options,
		mcpserver.WithToolCapabilities(true), mcpserver.WithRecovery(), mcpserver.WithResourceRecovery())
	return &Server{MCPServer: mcpserver.NewMCPServer(name, version, options...), Log: log}
}

type requestKey struct{}

// Request returns the request that a tool has been called for, given the tool's context.
func Request(ctx context.Context) mcp.CallToolRequest {
	req, _ := ctx.Value(requestKey{}).(mcp.CallToolRequest)
	return req
}

// Handler returns the library's handler for a tool. It turns every failure into a result that the assistant can read.
// A Go error would become a protocol error, which clients do not show to the assistant.
func (s *Server) Handler(t Tool) mcpserver.ToolHandlerFunc {
	return func(ctx context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s.calls.Add(1)
		defer s.calls.Add(-1)
		s.started.Add(1)
		growStack(0)
		args, err := t.Parse(req.Params.Arguments)
		var reply any
		if err == nil {
			reply, err = t.Call(context.WithValue(ctx, requestKey{}, req), args)
		}
		if relayed, ok := errors.AsType[ProtocolError](err); ok {
			return nil, relayed.ForHandler()
		}
		if err != nil {
			return result(fitError(fault.From(err), s.Budget(ctx)), true), nil
		}
		return result(reply, false), nil
	}
}

// growStack gives its goroutine the stack that a search needs, while there is little on it to copy. Calls take
// turns among many workers, whose stacks would otherwise be doubled several times in the depths of each call.
//
//go:noinline
func growStack(i int) byte {
	var frame [16 << 10]byte
	frame[i] = 1
	return frame[len(frame)-1-i]
}

// ProtocolError reaches the client as a JSON-RPC error with its own code.
type ProtocolError struct{ mcp.JSONRPCErrorDetails }

func (e ProtocolError) Error() string { return e.Message }

// ForHandler wraps the error so that the library preserves its code when a handler returns it.
func (e ProtocolError) ForHandler() error { return mcpserver.NewHandlerError(e) }

// JSONRPCError is how the library learns the code.
func (e ProtocolError) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{JSONRPC: mcp.JSONRPC_VERSION, Error: e.JSONRPCErrorDetails}
}

// Stdio answers one client until its input or the context ends.
func (s *Server) Stdio(ctx context.Context, in io.Reader, out io.Writer) error {
	stdio := mcpserver.NewStdioServer(s.MCPServer)
	mcpserver.WithWorkerPoolSize(toolWorkers)(stdio)
	stdio.SetErrorLogger(slog.NewLogLogger(s.Log.Handler(), slog.LevelDebug))
	locked := &lockedWriter{w: out}
	batches := &stdioBatches{server: s, out: locked}
	stdio.SetContextFunc(func(session context.Context) context.Context {
		batches.session = session
		return session
	})
	ctx, cancel := context.WithCancel(ctx)
	err := stdio.Listen(ctx, newInput(in, locked, s, batches.start), locked)
	cancel()
	if errors.Is(err, context.Canceled) {
		return nil
	}
	batches.running.Wait()
	return err
}

// HTTP serves MCP at /mcp, and the routes, until the context ends.
func (s *Server) HTTP(ctx context.Context, l *httpd.Listener, routes *http.ServeMux) error {
	// Any process behind one address can answer any request, so a session is only an id.
	transport := mcpserver.NewStreamableHTTPServer(s.MCPServer,
		mcpserver.WithDisableLocalhostProtection(true), // The listener makes these checks for every route.
		mcpserver.WithSessionIdleTTL(10*time.Minute),
		mcpserver.WithHeartbeatInterval(time.Minute),
		mcpserver.WithStreamableHTTPLogger(s.Log),
	)
	routes.Handle("/mcp", withBatches(transport))
	return l.Serve(ctx, routes, func(grace context.Context) {
		for s.calls.Load() > 0 && grace.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		_ = transport.Shutdown(grace) // This only ends the open streams, since the transport owns no listener.
	})
}
