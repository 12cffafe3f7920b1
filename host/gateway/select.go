package gateway

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/anole/anole/host/gateway/internal/rank"
	"github.com/anole/anole/host/gateway/internal/servers"
	"github.com/anole/anole/host/gateway/internal/upstream"
	"github.com/anole/anole/host/internal/httpd"
	"github.com/anole/anole/internal/fault"
)

const maxOffered = 5000

// selectTools is discover_tools for a program that brings its own list. Its reply is never cut.
func (g *gateway) selectTools(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // the listener has read it whole
	var req struct {
		Tools json.RawMessage `json:"available_tools"`
	}
	if err := json.Unmarshal(body, &req); err != nil {
		httpd.Fail(w, fault.Invalid(`Send {"query": "…", "available_tools": [{"name": "…", "description": "…"}]}.`, "the body is not a JSON object"))
		return
	}
	tool := g.discoverTool()
	tool.Name, tool.Params = "/select-tools", tool.Params[:3]
	args, err := tool.Parse(string(body))
	var c *catalog
	if err == nil && (len(req.Tools) == 0 || string(req.Tools) == "null") {
		c = g.await(r.Context(), func(*catalog) bool { return false })
	} else if err == nil {
		c, err = g.catalogOf(req.Tools)
	}
	var d *discovery
	if err == nil {
		d, err = g.selected(r.Context(), c, args)
	}
	if err != nil {
		httpd.Fail(w, err)
		return
	}
	httpd.Reply(w, http.StatusOK, d)
}

// offered is a tool in the form of MCP, of discover_tools or of a model's API.
type offered struct {
	upstream.Tool
	Server     string
	Schema     json.RawMessage `json:"input_schema"`
	Parameters json.RawMessage
	Function   *offered
}

func (g *gateway) catalogOf(list json.RawMessage) (*catalog, error) {
	if c := g.offered.Load(); c != nil && c.source == string(list) {
		return c, nil
	}
	const remedy = `Give a list of {"name": "…", "description": "…"}, or of names.`
	var items []json.RawMessage
	if json.Unmarshal(list, &items) != nil {
		return nil, fault.Invalid(remedy, "available_tools is not a list")
	} else if len(items) > maxOffered {
		return nil, fault.Fix(fault.New(fault.LimitExceeded, "available_tools has %d tools, and the limit is %d", len(items), maxOffered), "Send fewer.")
	}
	c, group := &catalog{source: string(list)}, rank.Group{}
	for i, item := range items {
		t := new(offered)
		if json.Unmarshal(item, &t.Name) == nil {
			if known := g.catalog.Load().named(t.Name); len(known) == 1 {
				t.Description, t.InputSchema = known[0].Description, known[0].InputSchema
			}
		} else if _ = json.Unmarshal(item, t); t.Function != nil {
			t = t.Function
		}
		if t.Name == "" {
			return nil, fault.Invalid(remedy, "available_tools[%d] has no name", i)
		}
		e := entry{Tool: t.Tool, full: t.Name, serverName: t.Server}
		e.Name = strings.TrimPrefix(t.Name, t.Server+servers.Separator)
		for _, schema := range []json.RawMessage{t.Schema, t.Parameters} {
			if object(schema) != nil {
				e.InputSchema = schema
			}
		}
		c.entries, group.Tools = append(c.entries, e), append(group.Tools, e.ranked())
	}
	c.set = rank.NewSet(g.model, []rank.Group{group})
	g.offered.Store(c)
	return c, nil
}
