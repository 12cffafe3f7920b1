// Package access decides what a caller may see, add and delete.
//
// A caller is the user or an assistant, and either may be limited to a scope. Every reply is made from [Policy.View],
// and every path that is read has been through [Policy.Resolve] or [Tree.Rules], so no tool has a check of its own
// that it could forget.
package access

import (
	"slices"
	"sync/atomic"

	"github.com/anole/anole/host/internal/catalog"
	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// Policy is the rights of one caller in one database. It does not change once it is made.
type Policy struct {
	Home    location.Home
	Trust   *Trust
	Catalog *catalog.Catalog

	// named says that the user chose the database, and so means all of it.
	named     bool
	assistant bool
	// paths are the real paths that the process was started on. Roots are those, and any others that it was given.
	paths, roots []string
	// addresses are those that the process was started on.
	addresses []string
	// scope holds the roots if they are all that the caller sees. Otherwise it is nil.
	scope userpath.Set
	// workingFolder is a further root for an assistant, unless it is "".
	workingFolder string
	// include and exclude are the globs that the server was given; see [Policy.Limited].
	include, exclude []string

	// mask caches what the latest version of the database hides from this caller.
	mask *atomic.Pointer[mask]
}

// New returns the user's own policy. Named says that the database was asked for, and not found near some path.
func New(home location.Home, sites *catalog.Catalog, named bool) *Policy {
	return &Policy{Home: home, Trust: &Trust{home: home}, Catalog: sites, named: named, mask: new(atomic.Pointer[mask])}
}

// IsNamed reports whether the database was asked for, and not found near some path.
func (p *Policy) IsNamed() bool { return p.named }

// Within returns the policy of a server or a search that was started on some paths and addresses, and with some further
// roots.
func (p *Policy) Within(names, roots []string) *Policy {
	within := *p
	paths, addresses := crawl.Split(names)
	within.addresses = slices.Clone(p.addresses)
	for _, address := range addresses {
		within.addresses = append(within.addresses, crawl.Clean(address))
	}
	within.paths = slices.Concat(p.paths, realPaths(paths))
	within.roots = slices.Concat(p.roots, realPaths(paths), realPaths(roots))
	within.mask = new(atomic.Pointer[mask])
	if len(within.paths)+len(within.addresses) > 0 && !p.named {
		within.scope = userpath.NewSet(within.roots...)
	}
	return &within
}

// ForAssistant returns the policy of the assistant that this caller lets in, with some further roots.
func (p *Policy) ForAssistant(roots []string) *Policy {
	assistant := p.Within(nil, roots)
	assistant.assistant = true
	// A client starts a server in whichever project is open. That says nothing if the server is about another folder.
	wd, usable := location.WorkingFolder()
	isElsewhere := func(path string) bool { return !userpath.Within(wd, path) }
	isAboutOthers := len(assistant.addresses) > 0 || slices.ContainsFunc(assistant.paths, isElsewhere)
	if usable && assistant.scope == nil && !isAboutOthers {
		assistant.workingFolder = wd
	}
	return assistant
}

func realPaths(names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, userpath.Meant(name))
	}
	return paths
}

// IsAssistant reports whether requests come from an assistant, and not from the user.
func (p *Policy) IsAssistant() bool { return p.assistant }

// UserOnly refuses an assistant the action that completes the sentence "only the user can".
func (p *Policy) UserOnly(action string) error {
	if p.assistant {
		return fault.Invalid("Ask the user to do it at the command line.", "only the user can %s", action)
	}
	return nil
}

// MayDelete refuses a page of a site, for which its index alone speaks.
func (p *Policy) MayDelete(f *backend.File) error {
	if f.Page == nil {
		return nil
	}
	return fault.Invalid("Hide it or take it out in the site's _index.json, or delete the site's whole folder.",
		"%s is a page of the site %s", f.DocID, f.Page.Site)
}

// RecordScope adds the caller's scope to a database's settings. From then on [Policy.Boundaries] knows it.
func (p *Policy) RecordScope(s *backend.Settings) {
	if p.scope == nil {
		return
	}
	var scope []backend.Name
	for _, path := range p.roots {
		scope = append(scope, backend.Name(p.Home.Source(path)))
	}
	slices.Sort(scope)
	scope = slices.Compact(scope)
	if !slices.ContainsFunc(s.Scopes, func(known []backend.Name) bool { return slices.Equal(known, scope) }) {
		s.Scopes = append(slices.Clone(s.Scopes), scope)
	}
}

// Boundaries returns a test of whether words may be copied from one file's document into another's, as an alt text is.
// They may not if some reader would see the second and not the first.
func (p *Policy) Boundaries(s backend.Settings) (mayCopy func(from *backend.File, to string) bool) {
	var scopes []userpath.Set
	for _, names := range s.Scopes {
		scope := userpath.Set{}
		for _, name := range names {
			scope[p.Home.Path(string(name))] = true
		}
		scopes = append(scopes, scope)
	}
	sites := userpath.NewSet(p.Catalog.Folders(s)...)
	return func(from *backend.File, to string) bool {
		if from.Item.Address != "" {
			return to == from.Source
		}
		isPublic := from.Page != nil && from.Page.Hide == catalog.Public
		if !isPublic && (from.Page != nil || sites.Holds(p.Home.Path(from.Source))) {
			return false
		}
		return !slices.ContainsFunc(scopes, func(scope userpath.Set) bool {
			return p.isIn(scope, to) && !p.isIn(scope, from.Source)
		})
	}
}

// isIn reports whether a source lies in a scope. What was added without a file lies in all.
func (p *Policy) isIn(scope userpath.Set, source string) bool {
	return scope == nil || backend.IsURL(source) || scope.Holds(p.Home.Path(source))
}
