package ingest

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/catalog"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

const partOfSite = "part of a site, which is read through its index"

// SyncSites brings the catalog's sites up to date. One that cannot be read is reported, and keeps its pages.
func (r *Run) SyncSites(ctx context.Context) error {
	for _, site := range r.Catalog.Sites {
		if err := r.syncSite(ctx, site); err != nil {
			return err
		}
	}
	return r.Refresh(ctx)
}

func (r *Run) syncSite(ctx context.Context, site catalog.Site) error {
	record := backend.Site{Label: site.Label, Source: backend.Name(r.Home.Source(site.Folder))}
	err := r.forgetSites(ctx, func(s backend.Site) bool { return (s.Label == record.Label) != (s.Source == record.Source) })
	if err != nil {
		return err
	}
	index := r.Home.Source(site.Index())
	enter := r.Enter
	if enter == nil {
		enter = func(string) {}
	}
	// The folders are entered before the index is read, so that a watcher misses no change to it.
	files := site.Markdown(enter)
	pages, faults, unreadable := site.Pages()
	if unreadable != nil {
		record.Fault = "the index cannot be read: " + unreadable.Error()
		faults = []string{record.Fault}
	}
	for _, fault := range faults {
		r.Report.Errors = append(r.Report.Errors, Problem{index, fault})
	}
	settings := r.State.Settings
	settings.Sites = append(slices.DeleteFunc(slices.Clone(settings.Sites), func(s backend.Site) bool { return s.Label == site.Label }), record)
	slices.SortFunc(settings.Sites, func(a, b backend.Site) int { return strings.Compare(a.Label, b.Label) })
	if err := r.Save(ctx, settings); err != nil || unreadable != nil {
		return err
	}

	stored := map[string]*backend.File{}
	if err := r.out.View(ctx, func(db backend.Reader) error {
		records, err := r.Catalog.Files(db, record)
		for _, f := range records {
			stored[f.Source] = f
		}
		return err
	}); err != nil {
		return err
	}
	var wanted []candidate
	for i, body := range files.Bodies(pages) {
		c := r.pageCandidate(&pages[i], body)
		old := stored[c.source]
		// A hidden page is not read, unless a process that may see it has stored it.
		if shown := r.Catalog.Shows(c.page.Hide); shown || old != nil {
			if wanted = append(wanted, c); shown && c.page.NoBody {
				r.Report.Errors = append(r.Report.Errors, Problem{pages[i].ID, "its Markdown file is missing, so only its entry in the index is searched"})
			}
		}
		if old != nil && string(old.DocID) == pages[i].ID {
			delete(stored, c.source)
		}
	}
	// What is left goes first, as its ids may be wanted.
	var change backend.Change
	maps.DeleteFunc(stored, func(_ string, f *backend.File) bool { return r.Home.Shared() && !r.Home.Has(f) })
	for source, f := range stored {
		if change.Removes = append(change.Removes, source); f.Page != nil && r.Catalog.Shows(f.Page.Hide) {
			r.Report.Removed += len(f.Keys)
		}
	}
	if len(change.Removes) > 0 {
		if err := r.Commit(ctx, change); err != nil {
			return err
		}
	}
	file := func(i int) candidate { return wanted[i] }
	return r.pump(ctx, "indexing", len(wanted), func() (source, error) { return r.newReader(len(wanted), file) })
}

func (r *Run) pageCandidate(p *catalog.Page, body string) candidate {
	c := candidate{
		path: body, source: r.Home.Source(body), page: &backend.Page{Site: p.Site, Hide: p.Hide},
		target: &Target{Metadata: p.Metadata(), Choice: &Choice{DocID: p.ID}},
	}
	info, err := os.Stat(body)
	if err != nil {
		c.source, c.page.NoBody = catalog.Fileless(p.Site)+url.PathEscape(p.URL)+".md", !r.Catalog.MetadataOnly
	}
	if err != nil || r.Catalog.MetadataOnly {
		c.text = []byte(catalog.Summary(c.target.Metadata))
		c.stamp = backend.Stamp{Size: int64(len(c.text))}
	} else {
		c.stamp = stampOf(info)
	}
	return c
}

// asPage returns the one document of a page, which is in its catalog even if its body is empty.
func asPage(docs []sdk.Document, metadata map[string]any) (doc sdk.Document) {
	if len(docs) > 0 && strings.TrimSpace(docs[0].Text) != "" {
		doc = docs[0]
	} else {
		doc.Text = catalog.Summary(metadata)
	}
	title, _ := metadata["title"].(string)
	doc.Key, doc.Title = "", cmp.Or(title, doc.Title)
	return doc
}

// forgetSites removes the chosen sites with all their pages, hidden ones too.
func (r *Run) forgetSites(ctx context.Context, chosen func(backend.Site) bool) error {
	settings := r.State.Settings
	if !slices.ContainsFunc(settings.Sites, chosen) {
		return nil
	}
	settings.Sites = slices.DeleteFunc(slices.Clone(settings.Sites), chosen)
	change := backend.Change{Settings: &settings}
	err := r.out.View(ctx, func(db backend.Reader) error {
		change.Removes = nil
		for _, site := range r.State.Settings.Sites {
			files, err := r.Catalog.Files(db, site)
			if err != nil {
				return err
			}
			for i := 0; i < len(files) && chosen(site); i++ {
				change.Removes = append(change.Removes, files[i].Source)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.Commit(ctx, change)
}
