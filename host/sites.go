package host

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/catalog"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// Page is an entry of a site's index. Its ID is its document's doc id.
type Page = catalog.Page

// Site is a site with the pages that the caller may see.
type Site struct {
	Label, Folder string
	// Pages are in order of ID.
	Pages []Page
	// Problems say if the site's index, or the body of a page, cannot be read.
	Problems []Problem
}

// Sites returns the engine's sites or, if it has none, the database's.
func (e *Engine) Sites(ctx context.Context) (sites []Site, err error) {
	served := e.access.Catalog
	err = e.visible().View(ctx, func(db backend.Reader) error {
		sites = nil
		for _, stored := range db.State().Settings.Sites {
			// A site is stored without a label if another site had that label first. The next loop reports it.
			if stored.Label == "" {
				continue
			}
			site, err := readSite(db, served, stored)
			if err != nil {
				return err
			}
			sites = append(sites, site)
		}
		return nil
	})

	s, storedErr := e.stored(ctx)
	for _, site := range served.Sites {
		conflict := served.Conflict(s.Settings, site)
		if conflict != nil {
			problem := Problem{Source: served.Home.Source(site.Index()), Reason: fault.Explain(conflict)}
			sites = append(sites, Site{Label: site.Label, Folder: site.Folder, Problems: []Problem{problem}})
		}
	}

	position := func(s Site) int { return slices.Index(served.Sites, catalog.Site{Label: s.Label, Folder: s.Folder}) }
	slices.SortStableFunc(sites, func(a, b Site) int { return position(a) - position(b) })
	return sites, cmp.Or(err, storedErr)
}

func readSite(db backend.Reader, c *catalog.Catalog, stored backend.Site) (Site, error) {
	site := Site{Label: stored.Label, Folder: c.Of(stored).Folder, Problems: []Problem{}}
	addProblem := func(source, reason string) {
		site.Problems = append(site.Problems, Problem{Source: source, Reason: reason})
	}
	if stored.Fault != "" {
		addProblem(c.Home.Source(c.Of(stored).Index()), stored.Fault)
	}
	files, err := c.Files(db, stored)
	if err != nil {
		return site, err
	}
	for _, f := range files {
		if f.Problem != nil {
			addProblem(string(f.DocID), f.Problem.Message)
		} else if f.Page.NoBody {
			addProblem(string(f.DocID), "its Markdown file is missing")
		}
	}

	entries, err := backend.Entries(db, files...)
	for _, entry := range entries {
		page := catalog.PageOf(site.Label, entry.Metadata)
		page.Title = cmp.Or(page.Title, entry.Title, page.Filename)
		page.Source = string(entry.Source)
		site.Pages = append(site.Pages, page)
	}
	slices.SortFunc(site.Pages, func(a, b Page) int { return strings.Compare(a.ID, b.ID) })
	return site, err
}
