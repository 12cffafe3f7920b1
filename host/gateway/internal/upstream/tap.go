package upstream

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

type (
	rpcRequest  = transport.JSONRPCRequest
	rpcResponse = transport.JSONRPCResponse
)

// The library decodes replies into its own types, which drop unknown fields and round large numbers. These transports
// also store each reply, exactly as it came, in the tap that the request's context carries.
type (
	tappedStdio struct{ *transport.Stdio }
	tappedHTTP  struct{ *transport.StreamableHTTP }
	tappedSSE   struct{ *transport.SSE }
)

func (t tappedStdio) SendRequest(ctx context.Context, req rpcRequest) (*rpcResponse, error) {
	return record(ctx, t.Stdio, req)
}

func (t tappedHTTP) SendRequest(ctx context.Context, req rpcRequest) (*rpcResponse, error) {
	return record(ctx, t.StreamableHTTP, req)
}

// RequiresLegacyProtocol overrides the library, which would fall back to the versions of MCP before 2026-07-28 because
// the transport has continuous listening. That listening starts only after the handshake of those versions anyway.
func (tappedHTTP) RequiresLegacyProtocol() bool { return false }

func (t tappedSSE) SendRequest(ctx context.Context, req rpcRequest) (*rpcResponse, error) {
	return record(ctx, t.SSE, req)
}

type tapKey struct{}

type tap struct {
	method   mcp.MCPMethod
	response *rpcResponse
}

// tapped runs send, and returns the raw response to its request, even one that the library cannot decode.
func tapped(ctx context.Context, method mcp.MCPMethod, send func(context.Context) error) (*rpcResponse, error) {
	t := &tap{method: method}
	err := send(context.WithValue(ctx, tapKey{}, t))
	if t.response == nil {
		return nil, err
	}
	return t.response, nil
}

// record sends a request, and stores the reply in the context's tap if it is the one that the tap waits for.
func record(ctx context.Context, via transport.Interface, req rpcRequest) (*rpcResponse, error) {
	response, err := via.SendRequest(ctx, req)
	t, _ := ctx.Value(tapKey{}).(*tap)
	_, isHTTP := via.(transport.HTTPConnection)
	isCancelled := err != nil && ctx.Err() != nil
	if t != nil && isHTTP && isCancelled && !mcp.IsModernProtocol(req.Header.Get(mcp.HeaderProtocolVersion)) {
		go cancelOverHTTP(context.WithoutCancel(ctx), via, req.ID)
	}
	if err != nil || t == nil || req.Method != string(t.method) {
		return response, err
	}
	if t.method != mcp.MethodToolsCall {
		t.response = response
		return response, nil
	}
	var kind struct{ ResultType mcp.ResultType }
	if json.Unmarshal(response.Result, &kind) == nil && kind.ResultType == mcp.ResultTypeInputRequired {
		return response, nil // The call is not finished, and the library goes on with it.
	}
	// Give the library an empty result, so that it neither decodes the real one nor decides to call again.
	t.response = response
	empty := json.RawMessage(`{"content":[]}`)
	return &rpcResponse{JSONRPC: response.JSONRPC, ID: response.ID, Result: empty}, nil
}

// cancelOverHTTP tells a server that a request is cancelled. The library only hangs up, which the older protocol does
// not take for a cancellation.
func cancelOverHTTP(ctx context.Context, via transport.Interface, id mcp.RequestId) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	notification := mcp.Notification{
		Method: string(mcp.MethodNotificationCancelled),
		Params: mcp.NotificationParams{AdditionalFields: map[string]any{"requestId": id}},
	}
	_ = via.SendNotification(ctx, mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION, Notification: notification})
}
