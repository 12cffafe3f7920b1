package upstream

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/host/gateway/internal/servers"
	"github.com/anole/anole/host/internal/logtail"
)

// maxTools stops the listing of a server that has pages without end.
const maxTools = 10_000

var (
	// errStopped is the cause when a connection is ended on purpose, because it is idle or the gateway is closing.
	errStopped = errors.New("it was stopped")
	errUnsent  = errors.New("the request was not sent")
)

// connection is one run of a server, or one session with it.
type connection struct {
	spec servers.Spec
	// lifetime ends with the connection, and has the cause. The tasks finish shortly afterwards.
	lifetime context.Context
	end      context.CancelCauseFunc
	tasks    sync.WaitGroup
	// ready is closed once the server has started and been listed, or the connection has ended.
	ready  chan struct{}
	client *client.Client
	stderr *logtail.Buffer // It is nil unless the server is a process.

	// listing is held during each listing, so that an older list cannot replace a newer one.
	listing sync.Mutex
	// changed gets a value when the server says that its tools have changed.
	changed chan struct{}
	// running has each unanswered call, by its progress token.
	running sync.Map
	// calls is the number of the latest call.
	calls atomic.Int64
}

func (c *connection) isProcess() bool { return c.stderr != nil }

// noPOST are the statuses with which a server of the older SSE transport refuses a POST to its first address.
var noPOST = []int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}

// open connects to the server. If a URL refuses Streamable HTTP, it tries SSE.
func (c *connection) open(ctx context.Context, version string) error {
	if c.spec.Broken != nil {
		return c.spec.Broken
	}
	err := c.handshake(ctx, version, c.spec.SSE)
	refused, isRefused := errors.AsType[*refusal](err)
	if !isRefused || c.spec.SSE {
		return err
	}
	if slices.Contains(noPOST, refused.status) && c.handshake(ctx, version, true) == nil {
		return nil
	}
	return refused
}

func (c *connection) handshake(ctx context.Context, version string, sse bool) error {
	via, err := c.transport(sse)
	if err != nil {
		return err
	}
	mcpClient := client.NewClient(via)
	c.client = mcpClient
	mcpClient.OnNotification(c.notified)
	if sse {
		mcpClient.OnConnectionLost(func(err error) { c.end(fmt.Errorf("its stream ended: %w", err)) })
	}
	if err := mcpClient.Start(c.lifetime); err != nil {
		return err
	}
	if c.spec.URL != "" {
		// Closing only tells the server that the session is over, so an error does not matter.
		context.AfterFunc(c.lifetime, func() { _ = mcpClient.Close() })
	}

	if err := initialize(ctx, mcpClient, version); err != nil {
		return err
	}
	if mcp.IsModernProtocol(mcpClient.ProtocolVersion()) {
		// The error is ignored because not every server supports subscriptions.
		go func() { _ = mcpClient.Listen(c.lifetime, mcp.SubscriptionFilter{ToolsListChanged: true}) }()
	}
	return nil
}

// initialize tries the older protocol first, because an older server may ignore the newer one's probe for 5 s.
// If both fail, it returns the first error.
func initialize(ctx context.Context, mcpClient *client.Client, version string) (firstErr error) {
	const newest = ""
	for _, protocol := range []string{mcp.LATEST_LEGACY_PROTOCOL_VERSION, newest} {
		_, err := mcpClient.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
			ProtocolVersion: protocol,
			ClientInfo:      mcp.Implementation{Name: "anole-gateway", Version: version},
		}})
		if err == nil {
			return nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return firstErr
}

func (c *connection) transport(sse bool) (transport.Interface, error) {
	quiet := slog.New(slog.DiscardHandler) // The library's messages quote URLs, which may hold keys.
	web := &http.Client{Transport: refusalTransport{}, CheckRedirect: sameOrigin}
	switch {
	case c.spec.URL == "":
		t, err := c.spawn()
		return tappedStdio{t}, err
	case sse:
		t, err := transport.NewSSE(c.spec.URL, transport.WithHeaders(c.spec.Headers), transport.WithSSELogger(quiet),
			transport.WithHTTPClient(web), transport.WithMaxMessageBytes(maxMessage))
		return tappedSSE{t}, err
	}
	t, err := transport.NewStreamableHTTP(c.spec.URL,
		transport.WithHTTPHeaders(c.spec.Headers),
		transport.WithHTTPLogger(quiet),
		transport.WithHTTPBasicClient(web),
		transport.WithHTTPMaxMessageBytes(maxMessage),
		transport.WithContinuousListening(), //nolint:staticcheck // Only so can an older server report new tools.
	)
	return tappedHTTP{t}, err
}

func (c *connection) notified(n mcp.JSONRPCNotification) {
	switch n.Method {
	case mcp.MethodNotificationToolsListChanged:
		select {
		case c.changed <- struct{}{}:
		default:
		}
	case "notifications/progress":
		token := fmt.Sprint(n.Params.AdditionalFields["progressToken"])
		if call, ok := c.running.Load(token); ok {
			call.(runningCall).progress(n.Params.AdditionalFields)
		}
	}
}

// list returns the server's tools from all pages, without those that have no name or repeat one.
func (c *connection) list(ctx context.Context) (tools []Tool, _ error) {
	var req mcp.ListToolsRequest
	seenNames := map[string]bool{"": true}
	seenCursors := map[mcp.Cursor]bool{"": true}
	for len(tools) < maxTools {
		response, err := tapped(ctx, mcp.MethodToolsList, func(ctx context.Context) error {
			_, err := c.client.ListToolsByPage(ctx, req)
			return err
		})
		switch {
		case err != nil:
			return nil, err
		case response.Error != nil && response.Error.Code == mcp.METHOD_NOT_FOUND:
			return nil, nil // The server offers only other things than tools.
		case response.Error != nil:
			return nil, response.Error.AsError()
		}
		var page struct {
			Tools      []json.RawMessage
			NextCursor mcp.Cursor
		}
		if err := json.Unmarshal(response.Result, &page); err != nil {
			return nil, fmt.Errorf("its list of tools is malformed: %w", err)
		}
		for _, raw := range page.Tools {
			// A field of the wrong type is left empty, and the tool can still be called.
			var t Tool
			_ = json.Unmarshal(raw, &t)
			if !seenNames[t.Name] {
				seenNames[t.Name] = true
				tools = append(tools, t)
			}
		}

		// The last page has the empty cursor, and a faulty server may go round in a circle.
		if seenCursors[page.NextCursor] {
			break
		}
		seenCursors[page.NextCursor] = true
		req.Params.Cursor = page.NextCursor
	}
	return tools, nil
}

// neverRan reports whether a request that failed with this error cannot have reached a tool.
func neverRan(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return errors.Is(err, errUnsent) || ok && op.Op == "dial"
}

var urlPattern = regexp.MustCompile(`https?://[^\s"']+`)

// fail ends the connection, and returns why it ended. It gives a process a moment to exit first, because an exit status
// says more than a broken pipe.
func (c *connection) fail(err error) error {
	if c.isProcess() {
		closesWithin(grace, c.lifetime.Done())
		err = errors.New(c.stderr.Explain(err.Error()))
	}
	c.end(redacted(err))
	return context.Cause(c.lifetime)
}

// redacted shortens each URL in an error to its scheme and host, because any other part may hold an API key.
func redacted(err error) error {
	return errors.New(urlPattern.ReplaceAllStringFunc(err.Error(), func(s string) string {
		u, err := url.Parse(s)
		if err == nil {
			return u.Scheme + "://" + u.Host
		}
		return "its URL"
	}))
}
