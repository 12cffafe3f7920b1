package mcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

func (s *server) catalogTools() []rpc.Tool {
	site := rpc.Param{Name: "site", Kind: rpc.Text, Description: "Only this site, by its label"}
	language := rpc.Param{Name: "language", Kind: rpc.Text, Description: `Only this language, such as "es"`}
	return []rpc.Tool{{
		Name: "list_sites", Title: "List sites", Call: s.listSites,
		Description: "The sites in the catalog, with their numbers of pages and any problems.",
	}, {
		Name: "catalog_summary", Title: "Summarise the catalog", Call: s.catalogSummary,
		Description: "Count the pages by category, language and tag.", Params: []rpc.Param{site},
	}, {
		Name: "search_content", Title: "Search the sites", Call: s.searchContent,
		Description: "Find pages of the user's sites, best first, each with a snippet. get_entry reads one.",
		Params: []rpc.Param{
			{Name: "query", Kind: rpc.Text, Required: true, Description: "Keywords, a short code, or a question"},
			{Name: "mode", Kind: rpc.Text, Choices: []string{"fulltext", "hybrid", "vector"}, Description: "Default " + s.opts.CatalogMode},
			site, {Name: "category", Kind: rpc.Text, Description: "Only this category"}, language,
			{Name: "tags", Kind: rpc.Texts, Description: "Only pages with all of these tags"},
			{Name: "limit", Kind: rpc.Integer, Bounds: []float64{1}, Description: "Number of pages (default 10, at most 100)"},
		},
	}, {
		Name: "get_entry", Title: "Read a page", Call: s.getEntry,
		Description: "A page's record and body, with the ids of the pages that it links to and of those that link to it.",
		Params: []rpc.Param{
			{Name: "id", Kind: rpc.Text, Required: true, Description: "site:url, as in a search result"},
			{Name: "offset", Kind: rpc.Integer, Bounds: []float64{0}, Description: "next_offset of a reply that was cut"},
		},
	}, {
		Name: "list_series", Title: "List a series", Call: s.listSeries,
		Description: "The pages of a category, in reading order.",
		Params: []rpc.Param{
			{Name: "category", Kind: rpc.Text, Required: true, Description: "As catalog_summary names it"}, site, language,
			{Name: "cursor", Kind: rpc.Text, Description: "next_cursor of a reply that was cut"},
		},
	}, {
		Name: "reload_catalog", Title: "Reload the catalog", Effect: rpc.Refreshes,
		Description: "Read the sites' index files and changed pages again.",
		Call: func(ctx context.Context, _ rpc.Arguments) (any, error) {
			if !s.opts.Ingest.Sites {
				return nil, fault.Invalid("Ask the user to start the server with --site DIR.", "this server has no site")
			}
			return s.run(ctx, func(ctx context.Context) (*host.IngestReply, error) {
				return s.engine.Ingest(ctx, host.IngestRequest{Sites: true})
			})
		},
	}}
}

// sites returns the one that a call names, or all.
func (s *server) sites(ctx context.Context, a rpc.Arguments) ([]host.Site, error) {
	s.awaitCatchUp(ctx)
	sites, err := s.engine.Sites(ctx)
	if err != nil || a["site"] == nil {
		return sites, err
	}
	var labels []string
	for i, site := range sites {
		if labels = append(labels, site.Label); admits(a, "site", site.Label) {
			return sites[i : i+1], nil
		}
	}
	return nil, fault.Fix(fault.New(fault.NotFound, "there is no site %q", a["site"]), "Choose one of the options.", labels...)
}

// pages returns those that a call's site, category, language and tags admit.
func (s *server) pages(ctx context.Context, a rpc.Arguments) ([]host.Page, error) {
	sites, err := s.sites(ctx, a)
	pages := []host.Page{}
	for _, site := range sites {
		for _, p := range site.Pages {
			// Generators list the category among the tags, so users ask for it as one.
			lacks := func(tag string) bool {
				same := func(other string) bool { return strings.EqualFold(other, strings.Trim(tag, "[]")) }
				return !slices.ContainsFunc(p.Tags, same) && !same(valueOf(p.Category))
			}
			if admits(a, "category", valueOf(p.Category)) && admits(a, "language", valueOf(p.Language)) && !slices.ContainsFunc(rpc.Get[[]string](a, "tags"), lacks) {
				pages = append(pages, p)
			}
		}
	}
	return pages, err
}

func valueOf(s *string) string { return *cmp.Or(s, new("")) }

func (s *server) listSites(ctx context.Context, a rpc.Arguments) (any, error) {
	sites, err := s.sites(ctx, a)
	if err != nil {
		return nil, err
	}
	stats, err := s.engine.Stats(ctx)
	if err != nil {
		return nil, err
	}
	listed := []fields{}
	for _, site := range sites {
		status := "ok"
		if len(site.Problems) > 0 {
			status = "has_errors"
		}
		listed = append(listed, fields{
			"site": site.Label, "path": site.Folder, "count": len(site.Pages), "status": status,
			"error_count": len(site.Problems), "errors": site.Problems[:rpc.Fitting(site.Problems, budget/2/len(sites))],
		})
	}
	return fields{
		"sites": listed, "warnings": append(stats.Warnings, s.awaitCatchUp(ctx)...),
		"engine": fields{"status": indexStatus(stats), "search_mode": s.opts.CatalogMode, "model": stats.Model, "vectors": stats.EmbeddedChunks > 0},
	}, nil
}

func (s *server) catalogSummary(ctx context.Context, a rpc.Arguments) (any, error) {
	pages, err := s.pages(ctx, a)
	reply := fields{"total": len(pages)}
	for name, valuesOf := range map[string]func(host.Page) []string{
		"sites":      func(p host.Page) []string { return []string{p.Site} },
		"categories": func(p host.Page) []string { return []string{valueOf(p.Category)} },
		"languages":  func(p host.Page) []string { return []string{valueOf(p.Language)} },
		"tags":       func(p host.Page) []string { return p.Tags },
	} {
		counts := map[string]int{}
		for _, p := range pages {
			for _, value := range valuesOf(p) {
				counts[value]++
			}
		}
		delete(counts, "")
		commonest := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
		for _, rare := range commonest[rpc.Fitting(commonest, budget/8):] {
			delete(counts, rare)
			reply["truncated"], reply["note"] = true, "Only the commonest values are counted."
		}
		reply[name] = counts
	}
	return reply, err
}

type pageHit struct {
	host.Page
	Match struct {
		Score    float64 `json:"score"`
		Snippet  string  `json:"snippet"`
		Citation string  `json:"citation"`
	} `json:"match"`
	Stale string `json:"stale,omitempty"`
}

func (s *server) searchContent(ctx context.Context, a rpc.Arguments) (any, error) {
	pages, err := s.pages(ctx, a)
	if err != nil {
		return nil, err
	}
	byID := map[string]host.Page{}
	for _, p := range pages {
		byID[p.ID] = p
	}
	found, err := s.find(ctx, s.engines[:1], host.SearchRequest{
		Query: rpc.Get[string](a, "query"), Mode: cmp.Or(rpc.Get[string](a, "mode"), s.opts.CatalogMode),
		TopK: min(cmp.Or(rpc.Get[int](a, "limit"), 10), 100), DocIDs: slices.AppendSeq([]string{}, maps.Keys(byID)), OnePerDocument: true,
	})
	if err != nil {
		return nil, err
	}
	hits := []pageHit{}
	for _, r := range found.Results {
		hit := pageHit{Page: byID[r.Document.DocID], Stale: r.Stale}
		hit.Match.Score, hit.Match.Citation = r.Score, r.Citation
		hit.Match.Snippet = cmp.Or(r.Snippet, rpc.Prefix(strings.Join(strings.Fields(r.Text), " "), 200))
		hits = append(hits, hit)
	}
	n := rpc.Fitting(hits, budget*3/4)
	reply := fields{"query": rpc.Prefix(found.Query, budget/8), "search_mode": found.SearchMode, "warnings": found.Warnings, "results_count": n, "results": hits[:n]}
	if n < len(hits) {
		reply["truncated"], reply["note"] = true, fmt.Sprintf("%d more pages did not fit; narrow the search.", len(hits)-n)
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
	cut
}

func (s *server) getEntry(ctx context.Context, a rpc.Arguments) (any, error) {
	pages, err := s.pages(ctx, a)
	if err != nil {
		return nil, err
	}
	id, offset := rpc.Get[string](a, "id"), rpc.Get[int](a, "offset")
	at := slices.IndexFunc(pages, func(p host.Page) bool { return p.ID == id })
	if at < 0 {
		return nil, fault.Fix(fault.New(fault.NotFound, "the catalog has no page %q", id), "An id is site:url. search_content and list_series give them.")
	}
	read, err := s.engine.Read(ctx, host.ReadRequest{Source: id, Offset: offset, MaxChars: min(cmp.Or(max(s.opts.MaxBody, 0), budget), budget)})
	if err != nil {
		return nil, err
	}
	// The record takes the place of the metadata, and needs its room.
	read.Metadata = fields{"": pages[at]}
	fitted := fitRead(read, offset)
	reply := entryReply{Page: pages[at], Links: read.Links, Backlinks: read.Backlinks, Stale: read.Stale}
	if s.opts.MaxBody >= 0 {
		reply.Body, reply.NextOffset, reply.cut = &read.Text, read.NextOffset, fitted.cut
	}
	return reply, nil
}

func (s *server) listSeries(ctx context.Context, a rpc.Arguments) (any, error) {
	from, err := cursorOf(a)
	if err != nil {
		return nil, err
	}
	pages, err := s.pages(ctx, a)
	slices.SortStableFunc(pages, func(a, b host.Page) int { return compareNames(a.Filename, b.Filename) })
	rest := pages[min(from, len(pages)):]
	n := max(rpc.Fitting(rest, budget-slack), min(1, len(rest)))
	reply := fields{"total": len(pages), "entries": rest[:n]}
	if n < len(rest) {
		reply["truncated"], reply["next_cursor"] = true, strconv.Itoa(from+n)
	}
	return reply, err
}

// compareNames puts part-2 before part-10.
func compareNames(a, b string) int {
	digits := func(s string) int { return len(s) - len(strings.TrimLeft(s, "0123456789")) }
	for a, b = strings.ToLower(a), strings.ToLower(b); a != "" && b != ""; {
		m, n := digits(a), digits(b)
		order := 0
		if m > 0 && n > 0 {
			x, y := strings.TrimLeft(a[:m], "0"), strings.TrimLeft(b[:n], "0")
			order = cmp.Or(len(x)-len(y), strings.Compare(x, y))
		} else {
			m, n, order = 1, 1, cmp.Compare(a[0], b[0])
		}
		if order != 0 {
			return order
		}
		a, b = a[m:], b[n:]
	}
	return len(a) - len(b)
}
