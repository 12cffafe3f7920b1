package compat

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/browse"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/fault"
)

// Catalog returns the tools that only onmind has.
func (t *Tools) Catalog() []rpc.Tool {
	modes := []string{"fulltext", "hybrid", "vector"}
	site := rpc.Param{Name: "site", Kind: rpc.Text, Description: "Only this site, by its label"}
	language := rpc.Param{Name: "language", Kind: rpc.Text, Description: `Only this language, such as "es"`}
	return []rpc.Tool{{
		Name: "list_sites", Title: "List sites", Call: t.listSites,
		Description: "The sites in the catalog, with their numbers of pages and any problems.",
	}, {
		Name: "catalog_summary", Title: "Summarise the catalog", Call: t.catalogSummary,
		Description: "Count the pages by category, language and tag.", Params: []rpc.Param{site},
	}, {
		Name: "search_content", Title: "Search the sites", Call: t.searchContent,
		Description: "Find pages of the user's sites, best first, each with a snippet. get_entry reads one.",
		Params: []rpc.Param{
			{Name: "query", Kind: rpc.Text, Required: true, Description: "Keywords, a short code, or a question"},
			{Name: "mode", Kind: rpc.Text, Choices: modes, Description: "Default " + t.CatalogMode},
			site,
			{Name: "category", Kind: rpc.Text, Description: "Only this category"},
			language,
			{Name: "tags", Kind: rpc.Texts, Description: "Only pages with all of these tags"},
			{
				Name: "limit", Kind: rpc.Integer, Bounds: []float64{1},
				Description: "Number of pages (default 10, at most 100)",
			},
			rpc.CursorParam,
		},
	}, {
		Name: "get_entry", Title: "Read a page", Call: t.getEntry,
		Description: "A page's record and body, with the ids of the pages that it links to " +
			"and of those that link to it.",
		Params: []rpc.Param{
			{Name: "id", Kind: rpc.Text, Required: true, Description: "site:url, as in a search result"},
			{Name: "offset", Kind: rpc.Integer, Bounds: []float64{0}, Description: "next_offset of a cut reply"},
		},
	}, {
		Name: "list_series", Title: "List a series", Call: t.listSeries,
		Description: "The pages of a category, in reading order.",
		Params: []rpc.Param{
			{Name: "category", Kind: rpc.Text, Required: true, Description: "As catalog_summary names it"},
			site, language,
			rpc.CursorParam,
		},
	}, {
		Name: "reload_catalog", Title: "Reload the catalog", Effect: rpc.Refreshes,
		Description: "Read the sites' index files and changed pages again.",
		Call: func(ctx context.Context, _ rpc.Arguments) (any, error) {
			if !t.HasSites {
				return nil, fault.Invalid("Ask the user to start the server with --site DIR.",
					"this server has no site")
			}
			return t.Run(ctx, func(ctx context.Context) (*host.IngestReply, error) {
				return t.Engine.Ingest(ctx, host.IngestRequest{Sites: true})
			})
		},
	}}
}

// sites returns the site that a call names, or all sites if it names none.
func (t *Tools) sites(ctx context.Context, a rpc.Arguments) ([]host.Site, error) {
	t.AwaitIndex(ctx)
	sites, err := t.Engine.Sites(ctx)
	if err != nil || a["site"] == nil {
		return sites, err
	}
	var labels []string
	for i, site := range sites {
		labels = append(labels, site.Label)
		if a.Allows("site", site.Label) {
			return sites[i : i+1], nil
		}
	}
	missing := fault.New(fault.NotFound, "there is no site %q", a["site"])
	return nil, fault.Fix(missing, "Choose one of the options.", labels...)
}

// pages returns the pages that match a call's site, category, language and tags.
func (t *Tools) pages(ctx context.Context, a rpc.Arguments) ([]host.Page, error) {
	sites, err := t.sites(ctx, a)
	pages := []host.Page{}
	for _, site := range sites {
		for _, p := range site.Pages {
			if allowsPage(a, p) {
				pages = append(pages, p)
			}
		}
	}
	return pages, err
}

func allowsPage(a rpc.Arguments, p host.Page) bool {
	category := valueOf(p.Category)
	for _, tag := range rpc.Get[[]string](a, "tags") {
		isSame := func(other string) bool { return strings.EqualFold(other, strings.Trim(tag, "[]")) }
		// Site generators list the category among the tags, so users ask for it as a tag.
		if !slices.ContainsFunc(p.Tags, isSame) && !isSame(category) {
			return false
		}
	}
	return a.Allows("category", category) && a.Allows("language", valueOf(p.Language))
}

func valueOf(s *string) string { return *cmp.Or(s, new("")) }

func (t *Tools) listSites(ctx context.Context, a rpc.Arguments) (any, error) {
	sites, err := t.sites(ctx, a)
	if err != nil {
		return nil, err
	}
	stats, err := t.Engine.Stats(ctx)
	if err != nil {
		return nil, err
	}
	budget := t.Budget(ctx)
	listed := []fields{}
	for _, site := range sites {
		status := "ok"
		if len(site.Problems) > 0 {
			status = "has_errors"
		}
		listed = append(listed, fields{
			"site": site.Label, "path": site.Folder, "count": len(site.Pages), "status": status,
			"error_count": len(site.Problems),
			"errors":      site.Problems[:rpc.Fitting(site.Problems, budget/2/len(sites))],
		})
	}
	return fields{
		"sites": listed, "warnings": append(stats.Warnings, t.AwaitIndex(ctx)...),
		"engine": fields{
			"status": t.IndexStatus(stats), "search_mode": t.CatalogMode,
			"model": stats.Model, "vectors": stats.EmbeddedChunks > 0,
		},
	}, nil
}

func (t *Tools) catalogSummary(ctx context.Context, a rpc.Arguments) (any, error) {
	pages, err := t.pages(ctx, a)
	budget := t.Budget(ctx)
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
		commonest := browse.CommonestFirst(counts)
		for _, rare := range commonest[rpc.Fitting(commonest, budget/8):] {
			delete(counts, rare)
			reply["truncated"] = true
			reply["note"] = "Only the commonest values are counted."
		}
		reply[name] = counts
	}
	return reply, err
}
