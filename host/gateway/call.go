package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/anole/anole/host/gateway/internal/servers"
	"github.com/anole/anole/host/gateway/internal/upstream"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

const callTool = "call_tool"

// redirect rewrites a call that names a discovered tool into a call of call_tool. Assistants often make such calls,
// although the tool is not listed. A name that belongs to no server is left alone, and gets the protocol's error.
func (g *gateway) redirect(ctx context.Context, call *mcp.CallToolParams) {
	if g.GetTool(call.Name) != nil {
		return
	}
	isItsServer := func(s *upstream.Server) bool { return strings.HasPrefix(call.Name, s.Name+servers.Separator) }
	hasTool := func(c *catalog) bool { return len(c.named(call.Name)) > 0 }
	if !slices.ContainsFunc(g.servers, isItsServer) && !hasTool(g.await(ctx, hasTool)) {
		return
	}
	call.Arguments = map[string]any{"name": call.Name, "arguments": call.Arguments}
	call.RawArguments = rpc.Encode(map[string]any{"name": call.Name, "arguments": call.RawArguments})
	call.Name = callTool
}

func (g *gateway) callTool(ctx context.Context, a rpc.Arguments) (any, error) {
	e, err := g.resolve(ctx, strings.TrimSpace(a.Text("name")))
	if err != nil {
		return nil, err
	}
	// Pass on the raw arguments, because decoding has rounded large numbers to float64.
	var outer struct{ Arguments json.RawMessage }
	_ = json.Unmarshal(unquoted(rpc.Request(ctx).Params.RawArguments), &outer) // They have been checked already.
	return g.relay(ctx, e, outer.Arguments)
}

// resolve finds a tool by name. If the name starts with a server's but the tool is unknown, it lists that server again,
// because the cached list may be out of date.
func (g *gateway) resolve(ctx context.Context, name string) (entry, error) {
	hasExactly := func(c *catalog) bool {
		found := c.named(name)
		return len(found) == 1 && found[0].fullName == name
	}
	var unreachable error
	// In reverse order of name, the server "a__b" is asked before the server "a".
	for _, s := range slices.Backward(g.servers) {
		if !strings.HasPrefix(name, s.Name+servers.Separator) || hasExactly(g.catalog.Load()) {
			continue
		}
		if err := s.Refresh(ctx); err != nil {
			unreachable = cmp.Or(unreachable, s.Unreachable(err))
		}
	}
	current := g.catalog.Load()
	if hasExactly(current) {
		return current.find(name)
	}
	if unreachable != nil {
		return entry{}, unreachable
	}

	e, err := g.await(ctx, hasExactly).find(name)
	missing := g.missingWarnings()
	if fault.Is(err, fault.NotFound) && len(missing) > 0 {
		fault.From(err).Message += "; " + strings.Join(missing, "; ")
	}
	return e, err
}

// unquoted returns the JSON object that a client sent as a string, or the value as it is.
func unquoted(raw json.RawMessage) json.RawMessage {
	var s string
	if len(raw) > 0 && raw[0] == '"' && json.Unmarshal(raw, &s) == nil {
		return bytes.TrimSpace([]byte(s))
	}
	return raw
}

// relay calls a tool on its server. Progress is passed back to the client, and a cancellation on to the server.
func (g *gateway) relay(ctx context.Context, e entry, arguments json.RawMessage) (any, error) {
	req := upstream.Request{Tool: e.Name, Arguments: objectOrNil(unquoted(arguments))}
	if req.Arguments == nil {
		req.Arguments = json.RawMessage("{}")
	}
	meta := rpc.Request(ctx).Params.Meta
	if meta != nil {
		req.Meta = endToEnd(meta.AdditionalFields)
	}
	var sentProgress atomic.Bool
	if meta != nil && meta.ProgressToken != nil {
		req.Progress = func(fields map[string]any) {
			fields["progressToken"] = meta.ProgressToken
			sentProgress.Store(true)
			_ = g.SendNotificationToClient(ctx, "notifications/progress", fields) // A slow client misses some.
		}
	}

	response, err := e.server.Call(ctx, req)
	if sentProgress.Load() {
		flushProgress(ctx)
	}
	if err != nil {
		return nil, err
	}
	if response.Error != nil {
		return nil, rpc.ProtocolError{JSONRPCErrorDetails: *response.Error}
	}

	result, ok := decodeResult(response.Result)
	if !ok {
		err := fault.New(fault.ServerFailed, "the server %s answered with something other than a tool's result: %.200s",
			e.serverName, response.Result)
		return nil, fault.Fix(err, "The tool may have run. Check its effect before you call it again.")
	}
	return result, nil
}

// decodeResult reads a server's result without decoding its content, so that it reaches the client unchanged.
// It returns false for JSON that is not a tool's result.
func decodeResult(raw json.RawMessage) (_ *mcp.CallToolResult, ok bool) {
	var decoded struct {
		Content           []verbatim
		StructuredContent json.RawMessage
		IsError           bool
		Meta              map[string]json.RawMessage `json:"_meta"`
	}
	err := json.Unmarshal(raw, &decoded)
	hasResultField := decoded.Content != nil || decoded.StructuredContent != nil || decoded.IsError
	isEmpty := len(raw) <= len("{}")
	if err != nil || !hasResultField && !isEmpty {
		return nil, false
	}

	result := &mcp.CallToolResult{RawStructuredContent: decoded.StructuredContent, IsError: decoded.IsError}
	meta := endToEnd(decoded.Meta)
	if len(meta) > 0 {
		result.Meta = &mcp.Meta{AdditionalFields: meta}
	}
	for _, block := range decoded.Content {
		result.Content = append(result.Content, block)
	}
	return result, true
}

// endToEnd returns the fields of _meta that are to be passed on. The protocol's own fields are for one hop only.
func endToEnd[V any](meta map[string]V) map[string]any {
	passed := map[string]any{}
	for key, value := range meta {
		if !strings.HasPrefix(key, "io.modelcontextprotocol/") {
			passed[key] = value
		}
	}
	return passed
}

// flushProgress waits up to 200 ms for queued progress to be sent. The library writes notifications from another
// goroutine than results, so the result could otherwise overtake them.
func flushProgress(ctx context.Context) {
	session := mcpserver.ClientSessionFromContext(ctx)
	for range 100 {
		isEmpty := session == nil || len(session.NotificationChannel()) == 0
		// Even an empty queue gets one pause, in which the last notification can be written.
		time.Sleep(2 * time.Millisecond)
		if isEmpty {
			return
		}
	}
}

// verbatim is a content block of any type, even one that is newer than the library.
type verbatim struct {
	mcp.Content // This is always nil. It only supplies the interface's unexported method.
	json.RawMessage
}
