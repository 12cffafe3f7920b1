package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

var unfit = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// shown is a pinned tool's name. Some clients refuse a whole list for one that is too long or has a dot.
func (e entry) shown() string {
	return unfit.ReplaceAllString(e.full[max(0, len(e.full)-64):], "_")
}

// pin lists the essential tools beside the gateway's own, and tells clients if they have changed.
func (g *gateway) pin(c *catalog) {
	room := g.opts.MaxTools - len(g.tools())
	for _, name := range g.file.Essential {
		e, err := c.find(name)
		switch {
		case err != nil:
			c.unpinned = append(c.unpinned, fmt.Sprintf("the essential tool %s is not shown: %v", name, err))
		case slices.ContainsFunc(c.pinned, func(other entry) bool { return other.shown() == e.shown() }):
		case len(c.pinned) >= room:
			c.unpinned = append(c.unpinned, fmt.Sprintf("the essential tool %s is not shown: --max-tools is %d", name, g.opts.MaxTools))
		default:
			c.pinned = append(c.pinned, e)
		}
	}
	before := cmp.Or(g.catalog.Load(), new(catalog)).pinned
	if slices.EqualFunc(before, c.pinned, func(a, b entry) bool { return a.full == b.full && reflect.DeepEqual(a.Tool, b.Tool) }) {
		return
	}
	var tools []mcpserver.ServerTool
	for _, t := range g.tools() {
		tools = append(tools, mcpserver.ServerTool{Tool: t.Definition(), Handler: g.Handler(t)})
	}
	for _, e := range c.pinned {
		t := mcp.Tool{Name: e.shown(), Title: e.Title, Description: e.Description, RawInputSchema: e.schema(), RawOutputSchema: object(e.OutputSchema)}
		_ = json.Unmarshal(e.Annotations, &t.Annotations) // it may have none
		tools = append(tools, mcpserver.ServerTool{Tool: t, Handler: g.Handler(rpc.Tool{
			Name: t.Name, Open: true,
			Call: func(ctx context.Context, _ rpc.Arguments) (any, error) {
				result, err := g.relay(ctx, e, rpc.Request(ctx).Params.RawArguments)
				if _, relayed := errors.AsType[rpc.ProtocolError](err); err != nil && !relayed {
					// Clients check structured content against the tool's own schema, even in an error.
					return mcp.NewToolResultError(string(rpc.Encode(fault.From(err)))), nil
				}
				return result, err
			},
		})})
	}
	g.SetTools(tools...)
}

// awaitPinned holds back the first list, because many clients never ask for another.
func (g *gateway) awaitPinned(ctx context.Context) {
	g.await(ctx, func(c *catalog) bool { return len(c.unpinned) == 0 })
}

func (e entry) schema() json.RawMessage {
	if schema := object(e.InputSchema); schema != nil {
		return schema
	}
	return json.RawMessage(`{"type":"object"}`)
}

// object returns nil for any other JSON.
func object(raw json.RawMessage) json.RawMessage {
	if len(raw) == 0 || raw[0] != '{' {
		return nil
	}
	return raw
}
