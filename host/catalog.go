package host

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/catalog"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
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

func (o CatalogOptions) open(home place.Home) (*catalog.Catalog, error) {
	level, known := map[string]int{"": catalog.Public, "public": catalog.Public, "protected": catalog.Protected, "all": catalog.All}[strings.ToLower(o.Visibility)]
	if !known {
		return nil, fault.Invalid("Choose public, protected or all.", "there is no visibility %q", o.Visibility)
	}
	c := &catalog.Catalog{Home: home, Visibility: level, MetadataOnly: o.MetadataOnly}
	for i, folder := range o.Folders {
		site := catalog.Site{Folder: userpath.Real(folder)}
		if i < len(o.Labels) {
			site.Label = o.Labels[i]
		}
		if strings.ContainsAny(site.Label, ":/") {
			return nil, fault.Invalid("Leave out : and /, which part a label from a url.", "a site cannot have the label %q", site.Label)
		}
		site.Label = cmp.Or(site.Label, strings.ReplaceAll(filepath.Base(site.Folder), ":", "-"))
		switch at := slices.IndexFunc(c.Sites, func(s catalog.Site) bool { return s.Label == site.Label || s.Folder == site.Folder }); {
		case at < 0:
			c.Sites = append(c.Sites, site)
		case c.Sites[at].Folder != site.Folder:
			return nil, fault.Invalid("Give each its own, with --site LABEL=DIR or RAG_SITE_NAMES.",
				"the sites %s and %s both have the label %q", c.Sites[at].Folder, site.Folder, site.Label)
		}
	}
	return c, nil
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
	err = e.view(ctx, func(db backend.Reader) error {
		sites = nil
		for _, stored := range db.State().Settings.Sites {
			site, err := e.site(db, stored)
			if err != nil {
				return err
			}
			sites = append(sites, site)
		}
		return nil
	})
	given := func(s Site) int { return slices.Index(e.catalog.Sites, catalog.Site{Label: s.Label, Folder: s.Folder}) }
	slices.SortStableFunc(sites, func(a, b Site) int { return given(a) - given(b) })
	return sites, err
}

func (e *Engine) site(db backend.Reader, stored backend.Site) (Site, error) {
	site := Site{Label: stored.Label, Folder: e.catalog.Of(stored).Folder, Problems: []Problem{}}
	if stored.Fault != "" {
		site.Problems = append(site.Problems, Problem{Source: e.home.Source(e.catalog.Of(stored).Index()), Reason: stored.Fault})
	}
	files, err := e.catalog.Files(db, stored)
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
	entries, err := entriesOf(db, files...)
	for _, entry := range entries {
		page := catalog.PageOf(site.Label, entry.Metadata)
		page.Title, page.Source = cmp.Or(page.Title, entry.Title, page.Filename), string(entry.Source)
		site.Pages = append(site.Pages, page)
	}
	slices.SortFunc(site.Pages, func(a, b Page) int { return strings.Compare(a.ID, b.ID) })
	return site, err
}

// checkNotOfSite keeps a model from reading a site's files, which may be hidden pages, past its index.
func (e *Engine) checkNotOfSite(s backend.Settings, name, path string) error {
	if !userpath.WithinAny(e.catalog.Folders(s), path) {
		return nil
	}
	return fault.Fix(fault.New(fault.OutsideRoots, "%s is part of a site, which is read only through its index", name), "Call reload_catalog.")
}
