package access

import (
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/catalog"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Visibility tells which records are visible to a caller, under one version of the settings.
type Visibility struct {
	policy *Policy
	// sites are all the site catalogs that the database or the process knows, whether visible or not.
	sites []knownSite
	// addresses tells for each address, by name, whether it is visible.
	addresses map[string]bool
}

type knownSite struct {
	record backend.Site
	// docs is the folder of its pages.
	docs string
	// isVisible is false if none of its pages may be shown.
	isVisible bool
}

// Visibility returns what the caller sees. The settings must be the whole database's.
func (p *Policy) Visibility(s backend.Settings) *Visibility {
	visibility := &Visibility{policy: p, addresses: map[string]bool{}}
	for _, a := range s.Addresses {
		visibility.addresses[a.Name] = p.SeesAddress(a)
	}
	for _, record := range s.Sites {
		docs := p.Catalog.Of(record).Docs()
		// A process without sites of its own sees those in its scope.
		isVisible := p.Catalog.Serves(record) ||
			len(p.Catalog.Sites) == 0 && (p.scope == nil || p.scope.Holds(docs))
		visibility.sites = append(visibility.sites, knownSite{record, docs, isVisible})
	}
	// Files may have been ingested from a folder before it was known as a site.
	for _, site := range p.Catalog.Sites {
		record := backend.Site{Label: site.Label, Source: backend.Name(p.Home.Source(site.Folder))}
		isStored := func(stored backend.Site) bool { return stored.Source == record.Source }
		if !slices.ContainsFunc(s.Sites, isStored) {
			visibility.sites = append(visibility.sites, knownSite{record, site.Docs(), false})
		}
	}
	return visibility
}

// Sees reports whether the caller may know of a record.
func (s *Visibility) Sees(f *backend.File) bool {
	site := s.siteOf(f.Source)
	if site == nil {
		return f.Page == nil && s.isInScope(f)
	}
	return site.isVisible && f.Page != nil && s.policy.Catalog.Shows(f.Page.Hide)
}

func (s *Visibility) isInScope(f *backend.File) bool {
	if f.Item.Address != "" {
		return s.policy.scope == nil || s.addresses[f.Item.Address]
	}
	return s.policy.isIn(s.policy.scope, f.Source)
}

// Covers is like [Visibility.Sees], but is also true of the hidden pages of a visible site.
// The caller keeps those pages up to date, and leaves them out of its reports.
func (s *Visibility) Covers(f *backend.File) bool {
	site := s.siteOf(f.Source)
	if site == nil {
		return s.isInScope(f)
	}
	return site.isVisible || s.policy.scope == nil
}

// LeavesOut reports whether a database has a root, a site or an address beyond the caller's scope. The settings must be
// the whole database's.
func (p *Policy) LeavesOut(whole backend.Settings) bool {
	seen := p.Visibility(whole).settings(whole)
	count := func(s backend.Settings) int { return len(s.Roots) + len(s.Addresses) }
	return p.scope != nil && (count(seen) < count(whole) || len(seen.Sites) < len(whole.Sites))
}

func (s *Visibility) siteOf(source string) *knownSite {
	for i, site := range s.sites {
		if strings.HasPrefix(source, catalog.Fileless(site.record.Label)) ||
			!backend.IsURL(source) && userpath.Within(site.docs, s.policy.Home.Path(source)) {
			return &s.sites[i]
		}
	}
	return nil
}

// settings returns a database's settings without the roots, sites and addresses that are not visible.
func (s *Visibility) settings(whole backend.Settings) backend.Settings {
	seen := whole
	seen.Scopes, seen.Limits = nil, nil
	seen.Roots = slices.DeleteFunc(slices.Clone(whole.Roots), func(root backend.Root) bool {
		return !s.policy.isIn(s.policy.scope, string(root.Source))
	})
	seen.Addresses = slices.DeleteFunc(slices.Clone(whole.Addresses), func(a backend.Address) bool {
		return !s.addresses[a.Name]
	})
	seen.Sites = nil
	for _, site := range s.sites {
		if site.isVisible {
			seen.Sites = append(seen.Sites, site.record)
		}
	}
	return seen
}
