// Package access decides what a caller may see, add and delete.
//
// A caller is the user or an assistant. Either may be limited to a scope: the paths that its server or search was
// started on. A root is a file or folder that has been ingested, or that an assistant may ingest.
//
// Begin with [Policy]. Every reply is made from [Policy.View], and every path that is read has been through
// [Policy.Resolve] or [Tree.Rules], so no tool has a check of its own that it could forget. [Trust] records what the
// user has allowed a database to do outside its own folder.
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

	// named is set if the user chose the database by name. The caller then sees all of it.
	named     bool
	assistant bool
	// paths are the real paths that the process was started on.
	paths []string
	// roots are the paths, and any further roots that the process was given.
	roots []string
	// addresses are the addresses that the process was started on.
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

// New returns the user's own policy. For named, see [Policy.IsNamed].
func New(home location.Home, sites *catalog.Catalog, named bool) *Policy {
	return &Policy{Home: home, Trust: &Trust{home: home}, Catalog: sites, named: named, mask: new(atomic.Pointer[mask])}
}

// IsNamed reports whether the user chose the database by name, as with --db. Otherwise it was found near some path.
func (p *Policy) IsNamed() bool { return p.named }

// Within returns the policy of a server or a search that was started on some paths and addresses, which are in names.
// Roots are further folders that it may read.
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
	// A client starts its servers in whichever project is open. So the working folder becomes a root only if the
	// server was not started on something outside it.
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
		paths = append(paths, userpath.RealTyped(name))
	}
	return paths
}

// IsAssistant reports whether requests come from an assistant, and not from the user.
func (p *Policy) IsAssistant() bool { return p.assistant }

// UserOnly returns an error if the caller is an assistant. The action completes the sentence "only the user can".
func (p *Policy) UserOnly(action string) error {
	if p.assistant {
		return fault.Invalid("Ask the user to do it at the command line.", "only the user can %s", action)
	}
	return nil
}

// MayDelete returns an error for a page of a site, because only the site's index decides which pages exist.
func (p *Policy) MayDelete(f *backend.File) error {
	if f.Page == nil {
		return nil
	}
	return fault.Invalid("Hide it or take it out in the site's _index.json, or delete the site's whole folder.",
		"%s is a page of the site %s", f.DocID, f.Page.Site)
}

// RecordScope adds the caller's scope to a database's settings, so that [Policy.Boundaries] respects it in every
// process.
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

// Boundaries returns a function that reports whether text, such as an alt text, may be copied from one file's document
// into another's. It may not if some reader would see the destination but not the origin.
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

// isIn reports whether a source lies in a scope. Sources without a file, such as added text, lie in every scope.
func (p *Policy) isIn(scope userpath.Set, source string) bool {
	return scope == nil || backend.IsURL(source) || scope.Holds(p.Home.Path(source))
}
