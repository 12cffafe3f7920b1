package source

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/catalog"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
)

// Site is the pages of a site catalog, a folder with an index of them. A web site is a [Remote].
type Site struct {
	Catalog  *catalog.Catalog
	Site     catalog.Site
	Observer find.Observer

	// summaries has the text of each page whose body is not read, by ID.
	summaries map[string]string
}

// Sites returns a source for each site of a catalog.
func Sites(c *catalog.Catalog, observer find.Observer) (sources []Source) {
	for _, site := range c.Sites {
		sources = append(sources, &Site{Catalog: c, Site: site, Observer: observer})
	}
	return sources
}

// List implements [Source].
func (s *Site) List(_ context.Context, settings *backend.Settings, _ stages.Loaders) (*Listing, error) {
	home := s.Catalog.Home
	l := newListing()
	index := home.Source(s.Site.Index())
	record := backend.Site{Label: s.Site.Label, Source: backend.Name(home.Source(s.Site.Folder)), Origin: home.Origin}
	if err := s.Catalog.Conflict(*settings, s.Site); err != nil {
		recordRefused(settings, record)
		l.Errors = []Problem{{index, fault.Explain(err)}}
		return l, nil
	}
	// The folders are entered before the index is read, so that a watcher misses no change to it.
	files, hasFolderInCloud := s.Site.Markdown(s.Observer.Enter)

	pages, faults, err := s.Site.Pages()
	bodies := files.Bodies(pages)
	switch {
	case err != nil:
		record.Fault = "the index cannot be read: " + err.Error()
		faults = []string{record.Fault}
		s.setAllUnreachable(l, "the site's index cannot be read")
	case hasFolderInCloud && slices.Contains(bodies, ""):
		// The bodies that were not found may be in that folder.
		record.Fault = "a folder of the site cannot be read: " + placeholder.Err.Error()
		faults = []string{record.Fault}
		bodies = nil
		s.setAllUnreachable(l, "a folder of the site is only in the cloud")
	default:
		record.Pages = catalog.Fingerprint(pages)
	}
	for _, reason := range faults {
		l.Errors = append(l.Errors, Problem{index, reason})
	}
	former := s.replaceRecord(settings, record)
	s.cover(l, former)

	s.summaries = map[string]string{}
	for i, body := range bodies {
		item := s.item(&pages[i], body)
		l.Items = append(l.Items, item)
		if item.Page.NoBody && !item.OnlyIfStored {
			const reason = "its Markdown file is missing, so only its entry in the index is searched"
			l.Errors = append(l.Errors, Problem{item.DocID, reason})
		}
	}
	l.sortItems()
	return l, nil
}

// recordRefused stores a site whose label is taken, without the label, unless its folder is known already. Other
// processes would otherwise take the folder for a plain one, and index its hidden pages.
func recordRefused(settings *backend.Settings, record backend.Site) {
	isSameFolder := func(stored backend.Site) bool { return stored.Source == record.Source }
	if !slices.ContainsFunc(settings.Sites, isSameFolder) {
		record.Label = ""
		settings.Sites = slices.Concat([]backend.Site{record}, settings.Sites)
	}
}

// replaceRecord stores the site in the settings. If the site has moved or has another label now, it returns what it
// replaces.
func (s *Site) replaceRecord(settings *backend.Settings, record backend.Site) (former []catalog.Site) {
	sites := []backend.Site{record}
	for _, stored := range settings.Sites {
		sameLabel := stored.Label == record.Label
		sameFolder := stored.Source == record.Source
		if sameFolder {
			// An index that cannot be read leaves the pages as they were.
			sites[0].Pages = cmp.Or(record.Pages, stored.Pages)
		}
		if !sameLabel && !sameFolder {
			sites = append(sites, stored)
		} else if sameLabel != sameFolder {
			former = append(former, s.Catalog.Of(stored))
		}
	}
	slices.SortStableFunc(sites, func(a, b backend.Site) int { return strings.Compare(a.Label, b.Label) })
	settings.Sites = sites
	return former
}

// cover sets the prefixes and the root of a listing, so that it takes in all records of the site, also those from where
// the site used to be.
func (s *Site) cover(l *Listing, former []catalog.Site) {
	home := s.Catalog.Home
	var folders, fileless []string
	for _, site := range append(former, s.Site) {
		folders = append(folders, site.Docs())
		fileless = append(fileless, catalog.Fileless(site.Label))
		l.Prefixes = append(l.Prefixes, home.Prefix(site.Docs()), catalog.Fileless(site.Label))
		// Once the settings lack the former folder, nothing hides its pages, so they are withdrawn at once.
		if site.Folder != s.Site.Folder {
			moved := Item{Verdict: Skipped, Details: &Details{Reason: "its site has moved"}}
			l.Folders[home.Source(site.Docs())] = moved
		}
	}

	root := &Root{Name: s.Site.Folder}
	l.RootOf = func(id string) *Root {
		isFileless := slices.ContainsFunc(fileless, func(prefix string) bool { return strings.HasPrefix(id, prefix) })
		if isFileless || !backend.IsURL(id) && userpath.WithinAny(folders, home.Path(id)) {
			return root
		}
		return nil
	}
}

// setAllUnreachable says that nothing is known of any page of the site.
func (s *Site) setAllUnreachable(l *Listing, reason string) {
	item := Item{Verdict: Unreachable, Details: &Details{Reason: reason}}
	l.Folders[s.Catalog.Home.Source(s.Site.Docs())] = item
	l.Folders[strings.TrimSuffix(catalog.Fileless(s.Site.Label), "/")] = item
}

// item describes a page. Its body is the path of its Markdown file, or "".
func (s *Site) item(p *catalog.Page, body string) Item {
	metadata := p.Metadata()
	item := Item{ID: s.Catalog.Home.Source(body), Named: true, Details: &Details{
		Metadata:        metadata,
		ReplaceMetadata: true,
		DocID:           p.ID,
		Page:            &backend.Page{Site: p.Site, Hide: p.Hide},
		Shape:           func(docs []sdk.Document) []sdk.Document { return []sdk.Document{asPage(docs, metadata)} },
		// A hidden page is not read, unless a process that may see it has stored it.
		OnlyIfStored: !s.Catalog.Shows(p.Hide),
		Universal:    true,
	}}

	isInCloud := body != "" && placeholder.IsAt(body)
	// Opening a placeholder fails with the reason, which keeps its documents.
	if isInCloud && !s.Catalog.MetadataOnly {
		return item
	}
	info, err := os.Stat(body)
	if err != nil && !isInCloud {
		item.ID = catalog.Fileless(p.Site) + url.PathEscape(p.URL) + ".md"
		item.Page.NoBody = !s.Catalog.MetadataOnly
	}
	if err != nil || s.Catalog.MetadataOnly {
		s.summaries[item.ID] = catalog.Summary(metadata)
		item.Version = backend.Stamp{Size: int64(len(s.summaries[item.ID]))}
	} else {
		item.Version = stampOf(info)
	}
	return item
}

// asPage returns the one document of a page. A page with an empty body gets its summary, so that it is still listed.
func asPage(docs []sdk.Document, metadata map[string]any) sdk.Document {
	doc := sdk.Document{Text: catalog.Summary(metadata)}
	if len(docs) > 0 && strings.TrimSpace(docs[0].Text) != "" {
		doc = docs[0]
	}
	title, _ := metadata["title"].(string)
	doc.Title = cmp.Or(title, doc.Title)
	doc.Key = ""
	return doc
}

// Open implements [Source].
func (s *Site) Open(_ context.Context, item *Item, limit int64) ([]byte, backend.Stamp, error) {
	if summary, found := s.summaries[item.ID]; found {
		return []byte(summary), item.Version, nil
	}
	return ReadFile(s.Catalog.Home.Path(item.ID), limit)
}
