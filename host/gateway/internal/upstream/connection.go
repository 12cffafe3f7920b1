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

const maxTools = 10_000

var (
	// errStopped ends a connection that had no fault.
	errStopped = errors.New("it was stopped")
	errUnsent  = errors.New("the request was not sent")
)

// connection is one run of a server, or one session with it.
type connection struct {
	spec servers.Spec
	// life ends, with the cause, when the connection does. tasks outlast it briefly.
	life  context.Context
	end   context.CancelCauseFunc
	tasks sync.WaitGroup
	// ready is closed once it has started and been listed, or has ended.
	ready  chan struct{}
	client *client.Client
	stderr *logtail.Buffer // nil unless it is a process

	// listing keeps an older list from replacing a newer.
	listing sync.Mutex
	// changed gets a value when the server says that its tools have.
	changed chan struct{}
	// running has each unanswered call, by its progress token.
	running sync.Map
	tokens  atomic.Int64
}

// open shakes hands in the older protocol first: an older server may ignore the newer one's probe for 5 s.
func (c *connection) open(ctx context.Context, version string) error {
	if c.spec.Broken != nil {
		return c.spec.Broken
	}
	err := c.handshake(ctx, version, c.spec.SSE)
	if refused, ok := errors.AsType[*refusal](err); ok && !c.spec.SSE {
		// The older transport takes no POST at its first address.
		if slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, refused.status) && c.handshake(ctx, version, true) == nil {
			return nil
		}
		return refused
	}
	return err
}

func (c *connection) handshake(ctx context.Context, version string, sse bool) error {
	via, err := c.transport(sse)
	if err != nil {
		return err
	}
	mine := client.NewClient(via)
	c.client = mine
	mine.OnNotification(c.notified)
	if sse {
		mine.OnConnectionLost(func(err error) { c.end(fmt.Errorf("its stream ended: %w", err)) })
	}
	if err := mine.Start(c.life); err != nil {
		return err
	}
	if c.spec.URL != "" {
		context.AfterFunc(c.life, func() { _ = mine.Close() }) // it only tells the server
	}
	for _, protocol := range []string{mcp.LATEST_LEGACY_PROTOCOL_VERSION, ""} {
		_, failed := mine.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
			ProtocolVersion: protocol, ClientInfo: mcp.Implementation{Name: "anole-gateway", Version: version},
		}})
		if failed == nil {
			if mcp.IsModernProtocol(mine.ProtocolVersion()) {
				go func() { _ = mine.Listen(c.life, mcp.SubscriptionFilter{ToolsListChanged: true}) }() // not every server can
			}
			return nil
		}
		err = cmp.Or(err, failed)
	}
	return err
}

func (c *connection) transport(sse bool) (transport.Interface, error) {
	quiet := slog.New(slog.DiscardHandler) // its messages quote URLs, which may hold keys
	web := &http.Client{Transport: refusals{}, CheckRedirect: sameOrigin}
	switch {
	case c.spec.URL == "":
		t, err := c.spawn()
		return tappedStdio{t}, err
	case sse:
		t, err := transport.NewSSE(c.spec.URL, transport.WithHeaders(c.spec.Headers), transport.WithSSELogger(quiet),
			transport.WithHTTPClient(web), transport.WithMaxMessageBytes(maxMessage))
		return tappedSSE{t}, err
	}
	t, err := transport.NewStreamableHTTP(c.spec.URL, transport.WithHTTPHeaders(c.spec.Headers), transport.WithHTTPLogger(quiet),
		transport.WithHTTPBasicClient(web), transport.WithHTTPMaxMessageBytes(maxMessage),
		transport.WithContinuousListening()) //nolint:staticcheck // it is how an older server says that its tools have changed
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
		if call, ok := c.running.Load(fmt.Sprint(n.Params.AdditionalFields["progressToken"])); ok {
			call.(running).progress(n.Params.AdditionalFields)
		}
	}
}

func (c *connection) list(ctx context.Context) (tools []Tool, _ error) {
	var req mcp.ListToolsRequest
	for seen, names := []mcp.Cursor{""}, map[string]bool{"": true}; len(tools) < maxTools; seen = append(seen, req.Params.Cursor) {
		response, err := tapped(ctx, mcp.MethodToolsList, func(ctx context.Context) error {
			_, err := c.client.ListToolsByPage(ctx, req)
			return err
		})
		switch {
		case err != nil:
			return nil, err
		case response.Error != nil && response.Error.Code == mcp.METHOD_NOT_FOUND:
			return nil, nil // it offers other things than tools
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
			if _ = json.Unmarshal(raw, &t); !names[t.Name] {
				names[t.Name], tools = true, append(tools, t)
			}
		}
		if req.Params.Cursor = page.NextCursor; slices.Contains(seen, page.NextCursor) {
			break
		}
	}
	return tools, nil
}

// neverRan reports whether a request that failed so cannot have reached a tool.
func neverRan(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return errors.Is(err, errUnsent) || ok && op.Op == "dial"
}

var address = regexp.MustCompile(`https?://[^\s"']+`)

// fail ends the connection, and returns why it ended: a process's exit says more than a broken pipe.
func (c *connection) fail(err error) error {
	if c.stderr != nil {
		within(grace, c.life.Done())
		err = errors.New(c.stderr.Explain(err.Error()))
	}
	c.end(redacted(err))
	return context.Cause(c.life)
}

// redacted leaves only the host of each URL, because keys are put in all its other parts.
func redacted(err error) error {
	return errors.New(address.ReplaceAllStringFunc(err.Error(), func(s string) string {
		if u, err := url.Parse(s); err == nil {
			return u.Scheme + "://" + u.Host
		}
		return "its URL"
	}))
}
