package gateway

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/anole/anole/host/gateway/internal/rank"
	"github.com/anole/anole/host/gateway/internal/servers"
	"github.com/anole/anole/host/gateway/internal/upstream"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

// maxOffered bounds the tools in one request, each of which has to be embedded.
const maxOffered = 5000

// selectTools serves /select-tools, which is discover_tools for a program that may bring its own list of tools.
// Its reply is never cut.
func (g *gateway) selectTools(r *http.Request) (*discovery, error) {
	ctx := r.Context()
	body, _ := io.ReadAll(r.Body) // The listener has read it into memory.
	var req struct {
		Tools json.RawMessage `json:"available_tools"`
	}
	if err := json.Unmarshal(body, &req); err != nil {
		return nil, fault.Invalid(`Send {"query": "…", "available_tools": [{"name": "…", "description": "…"}]}.`,
			"the body is not a JSON object")
	}
	tool := g.discoverTool()
	tool.Name = "/select-tools"
	tool.Params = slices.DeleteFunc(tool.Params, func(p rpc.Param) bool { return p.Name == "cursor" })
	args, err := tool.Parse(string(body))
	if err != nil {
		return nil, err
	}

	if len(req.Tools) == 0 || string(req.Tools) == "null" {
		return g.rankTools(ctx, g.awaitAll(ctx), args)
	}
	c, err := g.catalogOf(req.Tools)
	if err != nil {
		return nil, err
	}
	return g.rankTools(ctx, c, args)
}

// offered is a tool in a request, in the form that MCP, discover_tools or the API of a language model gives it.
type offered struct {
	upstream.Tool
	Server     string
	Schema     json.RawMessage `json:"input_schema"`
	Parameters json.RawMessage
	Function   *offered
}

// catalogOf returns the catalog of the tools in a request.
func (g *gateway) catalogOf(list json.RawMessage) (*catalog, error) {
	latest := g.offered.Load()
	if latest != nil && latest.source == string(list) {
		return latest, nil
	}

	const remedy = `Give a list of {"name": "…", "description": "…"}, or of names.`
	var items []json.RawMessage
	if err := json.Unmarshal(list, &items); err != nil {
		return nil, fault.Invalid(remedy, "available_tools is not a list")
	}
	if len(items) > maxOffered {
		err := fault.New(fault.LimitExceeded, "available_tools has %d tools, and the limit is %d",
			len(items), maxOffered)
		return nil, fault.Fix(err, "Send fewer.")
	}

	c := &catalog{source: string(list)}
	var group rank.Group
	for i, item := range items {
		e := g.decodeOffered(item).entry()
		if e.fullName == "" {
			return nil, fault.Invalid(remedy, "available_tools[%d] has no name", i)
		}
		c.entries = append(c.entries, e)
		group.Tools = append(group.Tools, e.ranked())
	}
	c.set = rank.NewSet(g.model, []rank.Group{group})
	g.offered.Store(c)
	return c, nil
}

// decodeOffered reads one item of a list. A bare name gets the description of the gateway's tool with that name.
func (g *gateway) decodeOffered(item json.RawMessage) *offered {
	t := new(offered)
	isName := json.Unmarshal(item, &t.Name) == nil
	if !isName {
		_ = json.Unmarshal(item, t) // A field of the wrong type is left empty.
		return cmp.Or(t.Function, t)
	}
	known := g.catalog.Load().named(t.Name)
	if len(known) == 1 {
		t.Description = known[0].Description
		t.InputSchema = known[0].InputSchema
	}
	return t
}

func (t *offered) entry() entry {
	e := entry{Tool: t.Tool, fullName: t.Name, serverName: t.Server}
	e.Name = strings.TrimPrefix(t.Name, t.Server+servers.Separator)
	for _, schema := range []json.RawMessage{t.Schema, t.Parameters} {
		if objectOrNil(schema) != nil {
			e.InputSchema = schema
		}
	}
	return e
}
