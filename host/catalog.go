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

// CatalogOptions name the sites that an engine reads, and what it may show of any site.
type CatalogOptions struct {
	// Folders are the sites. Each has the label in the same place of Labels, or else its own name.
	Folders, Labels []string
	// Visibility is "public" (the default), "protected" or "all".
	Visibility string
	// MetadataOnly reads no page's body.
	MetadataOnly bool
}

// Page is an entry of a site's index. Its ID is its document's doc id.
type Page = catalog.Page

// Site is a site, and those of its pages that may be seen.
type Site struct {
	Label, Folder string
	// Pages are in order of ID.
	Pages []Page
	// Problems are an index that cannot be read, and pages whose bodies cannot.
	Problems []Problem
}

// Sites returns the engine's sites or, if it has none, the database's.
func (e *Engine) Sites(ctx context.Context) (sites []Site, err error) {
	own := e.access.Catalog
	err = e.visible().View(ctx, func(db backend.Reader) error {
		sites = nil
		for _, stored := range db.State().Settings.Sites {
			if stored.Label == "" {
				continue // It was refused, which its own server is told below.
			}
			site, err := readSite(db, own, stored)
			if err != nil {
				return err
			}
			sites = append(sites, site)
		}
		return nil
	})
	whole, storedErr := e.stored(ctx)
	for _, site := range own.Sites {
		if conflict := own.Conflict(whole.Settings, site); conflict != nil {
			problem := Problem{Source: own.Home.Source(site.Index()), Reason: fault.Explain(conflict)}
			sites = append(sites, Site{Label: site.Label, Folder: site.Folder, Problems: []Problem{problem}})
		}
	}
	given := func(s Site) int { return slices.Index(own.Sites, catalog.Site{Label: s.Label, Folder: s.Folder}) }
	slices.SortStableFunc(sites, func(a, b Site) int { return given(a) - given(b) })
	return sites, cmp.Or(err, storedErr)
}

func readSite(db backend.Reader, c *catalog.Catalog, stored backend.Site) (Site, error) {
	site := Site{Label: stored.Label, Folder: c.Of(stored).Folder, Problems: []Problem{}}
	if stored.Fault != "" {
		site.Problems = append(site.Problems, Problem{Source: c.Home.Source(c.Of(stored).Index()), Reason: stored.Fault})
	}
	files, err := c.Files(db, stored)
	if err != nil {
		return site, err
	}
	for _, f := range files {
		if f.Problem != nil {
			site.Problems = append(site.Problems, Problem{Source: string(f.DocID), Reason: f.Problem.Message})
		} else if f.Page.NoBody {
			site.Problems = append(site.Problems, Problem{Source: string(f.DocID), Reason: "its Markdown file is missing"})
		}
	}
	entries, err := backend.Entries(db, files...)
	for _, entry := range entries {
		page := catalog.PageOf(site.Label, entry.Metadata)
		page.Title, page.Source = cmp.Or(page.Title, entry.Title, page.Filename), string(entry.Source)
		site.Pages = append(site.Pages, page)
	}
	slices.SortFunc(site.Pages, func(a, b Page) int { return strings.Compare(a.ID, b.ID) })
	return site, err
}
