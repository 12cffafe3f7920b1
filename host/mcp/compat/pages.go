package compat

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/mcp/internal/fit"
	"github.com/anole/anole/internal/fault"
)

const (
	defaultPageHits = 10
	maxPageHits     = 100
	// snippetLength is in bytes, for a hit that has no snippet of its own.
	snippetLength = 200
)

type pageHit struct {
	host.Page
	Match struct {
		Score    float64 `json:"score"`
		Snippet  string  `json:"snippet"`
		Citation string  `json:"citation"`
	} `json:"match"`
	Stale string `json:"stale,omitempty"`
}

func (t *Tools) searchContent(ctx context.Context, a rpc.Arguments) (any, error) {
	from, err := rpc.Cursor(a)
	if err != nil {
		return nil, err
	}
	pages, err := t.pages(ctx, a)
	if err != nil {
		return nil, err
	}
	byID := map[string]host.Page{}
	for _, p := range pages {
		byID[p.ID] = p
	}
	found, err := t.Search(ctx, t.Engine.Database(), host.SearchRequest{
		Query:          a.Text("query"),
		Mode:           cmp.Or(a.Text("mode"), t.CatalogMode),
		TopK:           min(cmp.Or(a.Int("limit"), defaultPageHits), maxPageHits),
		OnePerDocument: true,
		// An empty list must not be nil, which would stand for all documents.
		DocIDs: slices.AppendSeq([]string{}, maps.Keys(byID)),
	})
	if err != nil {
		return nil, err
	}
	hits := []pageHit{}
	for _, r := range found.Results {
		hit := pageHit{Page: byID[r.Document.DocID], Stale: r.Stale}
		hit.Match.Score = r.Score
		hit.Match.Citation = r.Citation
		hit.Match.Snippet = cmp.Or(r.Snippet, rpc.Prefix(strings.Join(strings.Fields(r.Text), " "), snippetLength))
		hits = append(hits, hit)
	}
	budget := t.Budget(ctx)
	hits, more := fit.Page(hits, from, budget*3/4)
	reply := fields{
		"query": rpc.Prefix(found.Query, budget/8), "search_mode": found.SearchMode, "warnings": found.Warnings,
		"results_count": len(hits), "results": hits,
	}
	if more.Truncated {
		reply["truncated"] = true
		reply["note"] = more.Note
		reply["next_cursor"] = more.NextCursor
	}
	return reply, nil
}

type entryReply struct {
	host.Page
	Links      []string `json:"links,omitzero"`
	Backlinks  []string `json:"backlinks,omitzero"`
	Body       *string  `json:"body,omitempty"`
	NextOffset int      `json:"next_offset,omitempty"`
	Stale      string   `json:"stale,omitempty"`
	fit.Cut
}

func (t *Tools) getEntry(ctx context.Context, a rpc.Arguments) (any, error) {
	pages, err := t.pages(ctx, a)
	if err != nil {
		return nil, err
	}
	id := a.Text("id")
	offset := a.Int("offset")
	at := slices.IndexFunc(pages, func(p host.Page) bool { return p.ID == id })
	if at < 0 {
		return nil, fault.Fix(fault.New(fault.NotFound, "the catalog has no page %q", id),
			"An id is site:url. search_content and list_series give them.")
	}
	budget := t.Budget(ctx)
	req := host.ReadRequest{Source: id, Offset: offset, MaxChars: budget}
	if t.MaxBody > 0 {
		req.MaxChars = min(t.MaxBody, budget)
	}
	read, err := t.Engine.Read(ctx, req)
	if err != nil {
		return nil, err
	}
	// The page's entry in its catalog replaces the metadata in this reply, so its size comes off the budget.
	read.Metadata = nil
	fitted := fit.Read(read, offset, max(budget/4, budget-len(rpc.Encode(pages[at]))))
	reply := entryReply{Page: pages[at], Links: read.Links, Backlinks: read.Backlinks, Stale: read.Stale}
	if t.MaxBody >= 0 {
		reply.Body = &read.Text
		reply.NextOffset = read.NextOffset
		reply.Cut = fitted.Cut
	}
	return reply, nil
}

func (t *Tools) listSeries(ctx context.Context, a rpc.Arguments) (any, error) {
	from, err := rpc.Cursor(a)
	if err != nil {
		return nil, err
	}
	pages, err := t.pages(ctx, a)
	slices.SortStableFunc(pages, func(a, b host.Page) int {
		return strings.Compare(naturalKey(a.Filename), naturalKey(b.Filename))
	})
	entries, more := fit.Page(pages, from, t.Budget(ctx)-fit.Slack)
	reply := fields{"total": len(pages), "entries": entries}
	if more.Truncated {
		reply["truncated"] = true
		reply["next_cursor"] = more.NextCursor
	}
	return reply, err
}

var digits = regexp.MustCompile(`\d+`)

// naturalKey returns a text by which part-2 sorts before Part-10. It puts each number's length in front of it.
func naturalKey(name string) string {
	return digits.ReplaceAllStringFunc(strings.ToLower(name), func(number string) string {
		number = strings.TrimLeft(number, "0")
		return fmt.Sprintf("%03d%s", len(number), number)
	})
}
