package gateway

import (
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

// maxNameLength is the longest name of a tool that all clients accept.
const maxNameLength = 64

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// pinnedName returns the name under which a tool is listed if it is pinned. Some clients refuse the whole list if one
// name is too long or has a dot.
func (e entry) pinnedName() string {
	return unsafeInName.ReplaceAllString(e.fullName[max(0, len(e.fullName)-maxNameLength):], "_")
}

// pin sets the tools that clients see without a discovery: the gateway's own, and those of a new catalog that the user
// has marked as essential. If they have changed, clients are notified.
func (g *gateway) pin(c *catalog) {
	g.choosePinned(c)
	before := g.catalog.Load()
	isSame := func(a, b entry) bool { return a.fullName == b.fullName && reflect.DeepEqual(a.Tool, b.Tool) }
	if before != nil && slices.EqualFunc(before.pinned, c.pinned, isSame) {
		return
	}

	var tools []mcpserver.ServerTool
	for _, t := range g.tools() {
		tools = append(tools, mcpserver.ServerTool{Tool: t.Definition(), Handler: g.Handler(t)})
	}
	for _, e := range c.pinned {
		tools = append(tools, g.pinnedTool(e))
	}
	g.SetTools(tools...)
}

// choosePinned fills in a catalog's pinned tools, and its warnings about those that are unknown or have no room.
func (g *gateway) choosePinned(c *catalog) {
	room := g.opts.MaxTools - len(g.tools())
	for _, name := range g.file.Essential {
		notShown := "the essential tool " + name + " is not shown: "
		e, err := c.find(name)
		hasSameName := func(other entry) bool { return other.pinnedName() == e.pinnedName() }
		switch {
		case err != nil:
			c.pinWarnings = append(c.pinWarnings, notShown+err.Error())
		case slices.ContainsFunc(c.pinned, hasSameName):
			// It was named twice.
		case len(c.pinned) >= room:
			c.pinWarnings = append(c.pinWarnings, notShown+fmt.Sprintf("--max-tools is %d", g.opts.MaxTools))
		default:
			c.pinned = append(c.pinned, e)
		}
	}
}

// pinnedTool returns a tool that has another server's definition, and relays its calls to that server.
func (g *gateway) pinnedTool(e entry) mcpserver.ServerTool {
	definition := mcp.Tool{
		Name:            e.pinnedName(),
		Title:           e.Title,
		Description:     e.Description,
		RawInputSchema:  e.schema(),
		RawOutputSchema: objectOrNil(e.OutputSchema),
	}
	_ = json.Unmarshal(e.Annotations, &definition.Annotations) // It may have none.

	call := func(ctx context.Context, _ rpc.Arguments) (any, error) {
		result, err := g.relay(ctx, e, rpc.Request(ctx).Params.RawArguments)
		_, isFromServer := errors.AsType[rpc.ProtocolError](err)
		if err == nil || isFromServer {
			return result, err
		}
		// Clients check structured content against the tool's own schema, even in an error, so send only text.
		return mcp.NewToolResultError(string(rpc.Encode(fault.From(err)))), nil
	}
	handler := g.Handler(rpc.Tool{Name: definition.Name, Open: true, Call: call})
	return mcpserver.ServerTool{Tool: definition, Handler: handler}
}

// awaitPinned waits a while for the essential tools, because many clients ask for the list of tools only once.
func (g *gateway) awaitPinned(ctx context.Context) {
	g.await(ctx, func(c *catalog) bool { return len(c.pinWarnings) == 0 })
}

// schema returns the tool's input schema, or one that accepts any object if the server gave none.
func (e entry) schema() json.RawMessage {
	if objectOrNil(e.InputSchema) != nil {
		return e.InputSchema
	}
	return json.RawMessage(`{"type":"object"}`)
}

// objectOrNil returns JSON if it is an object, and otherwise nil.
func objectOrNil(raw json.RawMessage) json.RawMessage {
	if len(raw) == 0 || raw[0] != '{' {
		return nil
	}
	return raw
}
