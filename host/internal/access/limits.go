package access

import (
	"cmp"
	"maps"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Limited returns the policy of a server that was given --include and --exclude globs, which apply wherever its
// assistant ingests. A nil list leaves in force the globs that an earlier server was given.
func (p *Policy) Limited(include, exclude []string) *Policy {
	limited := *p
	limited.include = include
	limited.exclude = exclude
	return &limited
}

// Limit records the server's globs for the folder under which its assistant may read a path, so that they also hold
// for a later sync. It returns that folder, or "" if there is none.
func (p *Policy) Limit(t *Tree, path string) (folder string) {
	folder = userpath.NewSet(p.roots...).Nearest(path)
	if folder == "" && p.workingFolder != "" && userpath.Within(p.workingFolder, path) {
		folder = p.workingFolder
	}
	folder = cmp.Or(folder, t.NearestByUser(path))
	if folder != "" {
		t.setLimit(folder, p.include, p.exclude)
	}
	return folder
}

// setLimit replaces the globs that servers have set for a folder. A nil list leaves the present globs.
func (t *Tree) setLimit(folder string, include, exclude []string) {
	limit := t.limits[folder]
	limit.Source = backend.Name(t.home.Source(folder))
	limit.Origin = t.home.Origin
	if include != nil {
		limit.Include = include
	}
	if exclude != nil {
		limit.Exclude = exclude
	}
	t.limits[folder] = limit
	if len(limit.Include)+len(limit.Exclude) == 0 {
		delete(t.limits, folder)
	}
	clear(t.overruled)
}

// ReplaceLimit drops a server's globs for a folder where the user now gives others. Each list that is not nil drops
// the server's list of the same kind.
func (t *Tree) ReplaceLimit(folder string, include, exclude []string) {
	// Slicing keeps a nil list nil, and empties any other.
	t.setLimit(folder, include[:0], exclude[:0])
}

// Store writes the roots and the limits into a database's settings.
func (t *Tree) Store(s *backend.Settings) {
	s.Roots = t.Roots()
	s.Limits = slices.Clone(t.foreignLimits)
	for _, folder := range slices.Sorted(maps.Keys(t.limits)) {
		s.Limits = append(s.Limits, t.limits[folder])
	}
}

// ToolPaths returns, in order, the paths that assistants have ingested and that lie in the caller's scope.
func (p *Policy) ToolPaths(s backend.Settings) (paths []string) {
	for _, root := range p.Home.Roots(s) {
		if (root.ByTool || !root.ByUser) && p.isIn(p.scope, string(root.Source)) {
			paths = append(paths, p.Home.RootPath(root))
		}
	}
	slices.Sort(paths)
	return paths
}

// Adopt puts some paths that assistants ingested earlier under this server's roots and globs.
func (p *Policy) Adopt(s *backend.Settings, paths []string) {
	assistant := p.ForAssistant(nil)
	given := userpath.NewSet(p.roots...)
	tree := p.Tree(*s)
	for _, path := range paths {
		assistant.Limit(tree, path)
		root, found := tree.Root(path)
		if found && !root.ByUser && root.Under == "" && given.Holds(path) {
			root.Under = backend.Name(p.Home.Source(given.Nearest(path)))
			tree.Set(path, root)
		}
	}
	tree.Store(s)
}
