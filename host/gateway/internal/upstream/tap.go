package upstream

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// The library decodes replies into its own types, which drop unknown fields and
// round large numbers. These transports also leave each reply, as it came, in its context.
type (
	tappedStdio struct{ *transport.Stdio }
	tappedHTTP  struct{ *transport.StreamableHTTP }
	tappedSSE   struct{ *transport.SSE }
)

func (t tappedStdio) SendRequest(ctx context.Context, req transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	return record(ctx, t.Stdio, req)
}

func (t tappedHTTP) SendRequest(ctx context.Context, req transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	return record(ctx, t.StreamableHTTP, req)
}

// RequiresLegacyProtocol is false although the transport listens, which it does only after an older handshake.
func (tappedHTTP) RequiresLegacyProtocol() bool { return false }

func (t tappedSSE) SendRequest(ctx context.Context, req transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	return record(ctx, t.SSE, req)
}

type tapKey struct{}

type tap struct {
	method   mcp.MCPMethod
	response *transport.JSONRPCResponse
}

// tapped returns the reply to what send asks, even one that the library cannot decode.
func tapped(ctx context.Context, method mcp.MCPMethod, send func(context.Context) error) (*transport.JSONRPCResponse, error) {
	t := &tap{method: method}
	if err := send(context.WithValue(ctx, tapKey{}, t)); t.response == nil {
		return nil, err
	}
	return t.response, nil
}

func record(ctx context.Context, via transport.Interface, req transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	response, err := via.SendRequest(ctx, req)
	t, _ := ctx.Value(tapKey{}).(*tap)
	if _, overHTTP := via.(transport.HTTPConnection); overHTTP && err != nil && ctx.Err() != nil && t != nil && !mcp.IsModernProtocol(req.Header.Get(mcp.HeaderProtocolVersion)) {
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
		return response, nil // the library goes on with the call
	}
	// Shown no result, the library neither decodes it nor decides to call again.
	t.response = response
	return &transport.JSONRPCResponse{JSONRPC: response.JSONRPC, ID: response.ID, Result: json.RawMessage(`{"content":[]}`)}, nil
}

// cancelOverHTTP says so. The library only hangs up, which the older protocol does not take for a cancellation.
func cancelOverHTTP(ctx context.Context, via transport.Interface, id mcp.RequestId) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_ = via.SendNotification(ctx, mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION, Notification: mcp.Notification{
		Method: string(mcp.MethodNotificationCancelled), Params: mcp.NotificationParams{AdditionalFields: map[string]any{"requestId": id}},
	}})
}
