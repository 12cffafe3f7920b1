package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/host/gateway/internal/rank"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

const (
	// defaultThreshold is the least score of a tool that is returned.
	defaultThreshold = 0.1
	// minBestScore is what the best tool must score for a request to be about any of them. The threshold cannot simply
	// be raised to it: the embedding model gives some tool more than 0.1 by chance, but a right tool in fourth place
	// may have no more than that.
	minBestScore = 0.18
	// maxEchoedQuery bounds the copy of the query in a reply, in bytes.
	maxEchoedQuery = 1000
)

// isOffTopic reports whether no tool stands out. It is false under a lowered threshold, which asks for weak hits too.
func isOffTopic(hits []rank.Hit, threshold float64) bool {
	return threshold >= defaultThreshold && len(hits) > 0 && hits[0].Score < minBestScore
}

func (g *gateway) discoverTool() rpc.Tool {
	return rpc.Tool{
		Name: "discover_tools", Title: "Find tools", Open: true, Call: g.discover,
		Description: "Find the tools for a task among those of all the connected servers, best first, " +
			"with their input schemas. Run one with call_tool.",
		Params: []rpc.Param{
			{Name: "query", Kind: rpc.Text, Description: "The task in plain words, or a tool's name"},
			{
				Name: "limit", Kind: rpc.Integer, Bounds: []float64{1},
				Description: fmt.Sprintf("The most tools to return (default %d)", g.opts.Limit),
			},
			{
				Name: "similarity_threshold", Kind: rpc.Number, Bounds: []float64{0, 1},
				Description: "The least score (default 0.1)",
			},
			rpc.CursorParam,
		},
	}
}

type foundTool struct {
	Name        string          `json:"name"`
	Server      string          `json:"server,omitempty"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"input_schema"`
	Score       float64         `json:"score"`
}

// A discovery is the reply of discover_tools.
type discovery struct {
	Query string      `json:"query"`
	Tools []foundTool `json:"tools"`
	// SearchMode is "hybrid", "fulltext", or "none" for all tools unranked.
	SearchMode string   `json:"search_mode"`
	Warnings   []string `json:"warnings"`
	Truncated  bool     `json:"truncated,omitempty"`
	NextCursor string   `json:"next_cursor,omitempty"`
	// More names the tools that did not fit.
	More []string `json:"more,omitempty"`
}

func (g *gateway) discover(ctx context.Context, a rpc.Arguments) (any, error) {
	from, err := rpc.Cursor(a)
	if err != nil {
		return nil, err
	}
	delete(a, "cursor") // It would be taken for a part of the query.
	d, err := g.rankTools(ctx, g.awaitAll(ctx), a)
	if err != nil {
		return nil, err
	}
	d.Warnings = append(d.Warnings, g.missingWarnings()...)
	d.fit(from, g.Budget(ctx))
	return d, nil
}

// queryOf returns the task from the arguments. It also accepts the names that other gateways use for the query, and
// failing those it joins all arguments that are strings.
func queryOf(a rpc.Arguments) string {
	text := func(name string) string { return strings.TrimSpace(a.Text(name)) }
	for _, name := range []string{"query", "question", "content", "text", "description", "expression", "filename"} {
		if text(name) != "" {
			return text(name)
		}
	}
	var all []string
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if text(name) != "" {
			all = append(all, text(name))
		}
	}
	return strings.Join(all, " ")
}

// rankTools returns the best tools of a catalog for a request. If they cannot be ranked, it returns them unranked with
// a warning, so that the assistant still gets tools.
func (g *gateway) rankTools(ctx context.Context, c *catalog, a rpc.Arguments) (*discovery, error) {
	query := queryOf(a)
	limit := min(cmp.Or(a.Int("limit"), g.opts.Limit), len(c.entries))
	threshold := *cmp.Or(rpc.Optional[float64](a, "similarity_threshold"), new(defaultThreshold))
	d := &discovery{
		Query:      rpc.Prefix(query, maxEchoedQuery),
		Tools:      []foundTool{},
		SearchMode: "none",
		Warnings:   []string{},
	}
	unranked := func(entries []entry, warning string) (*discovery, error) {
		d.Warnings = append(d.Warnings, warning)
		for _, e := range entries {
			d.add(e, 0)
		}
		return d, ctx.Err()
	}
	if len(c.entries) == 0 {
		return unranked(nil, "there are no tools to choose from")
	}
	if query == "" {
		return unranked(c.entries[:limit], "there is no query, so the tools are not ranked")
	}
	hits, noModel, err := c.set.Search(ctx, query, limit)
	if err != nil {
		return unranked(c.entries, "ranking failed, so these are all the tools: "+fault.Explain(err))
	}

	d.SearchMode = "hybrid"
	if noModel != "" {
		d.SearchMode = "fulltext"
		d.Warnings = append(d.Warnings, "keyword search only: "+noModel)
	} else if isOffTopic(hits, threshold) {
		threshold = max(threshold, minBestScore)
	}

	// If the query is a tool's name, that tool comes first. An assistant asks so for the tools of a truncated reply.
	named := c.named(query)
	for _, e := range named {
		d.add(e, 1)
	}
	for _, hit := range hits {
		e := c.entries[hit.Index]
		isNamed := slices.ContainsFunc(named, func(other entry) bool { return other.fullName == e.fullName })
		if hit.Score >= threshold && !isNamed {
			d.add(e, hit.Score)
		}
	}
	d.Tools = d.Tools[:min(limit, len(d.Tools))]
	if len(d.Tools) == 0 {
		const advice = "none of the %d tools scores %v or more; try other words, or a similarity_threshold of 0.05"
		d.Warnings = append(d.Warnings, fmt.Sprintf(advice, len(c.entries), threshold))
	}
	return d, nil
}

func (d *discovery) add(e entry, score float64) {
	d.Tools = append(d.Tools, foundTool{e.fullName, e.serverName, e.Description, e.schema(), score})
}

// fit cuts a reply to a budget. It starts at the tool with the index from, and has at least that tool. A schema is
// shortened only if its tool alone is too large.
func (d *discovery) fit(from, budget int) {
	// An eighth of the budget is for the query and the warnings, and another for the names of the tools left out.
	eighth := budget / 8
	room := budget - 2*eighth
	d.Query = rpc.Prefix(d.Query, eighth/4)
	d.Warnings = d.Warnings[:rpc.Fitting(d.Warnings, eighth/2)]

	rest := d.Tools[min(from, len(d.Tools)):]
	for i := range rest {
		isLarge := len(rest[i].Description)+len(rest[i].InputSchema) > room/2
		if isLarge && !rest[i].fitsIn(room) {
			rest[i].shrink(room)
		}
	}
	count := max(rpc.Fitting(rest, room), min(1, len(rest)))
	d.Tools = rest[:count]
	if count == len(rest) {
		return
	}

	d.Truncated = true
	d.NextCursor = strconv.Itoa(from + count)
	for _, t := range rest[count:] {
		d.More = append(d.More, t.Name)
	}
	d.More = d.More[:rpc.Fitting(d.More, eighth)]
}

func (t *foundTool) fitsIn(room int) bool { return len(rpc.Encode(t)) < room }

// shrink shortens a tool that is too large for a reply by itself. It first cuts the description, then reduces the
// schema to the names and types of the parameters, and at last drops those too.
func (t *foundTool) shrink(room int) {
	t.Description = rpc.Prefix(t.Description, room/4)
	if t.fitsIn(room) {
		return
	}
	var outline struct {
		Type       any `json:"type"`
		Properties map[string]struct {
			Type any `json:"type,omitempty"`
		} `json:"properties,omitempty"`
		Required []string `json:"required,omitempty"`
		Comment  string   `json:"$comment"`
	}
	_ = json.Unmarshal(t.InputSchema, &outline) // Whatever has another shape is left out.
	outline.Comment = "The schema is too large to show whole."
	t.InputSchema = rpc.Encode(outline)
	if len(t.InputSchema) > room/2 {
		outline.Properties = nil
		outline.Required = nil
		t.InputSchema = rpc.Encode(outline)
	}
}
