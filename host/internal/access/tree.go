package access

import (
	"path/filepath"
	"slices"

	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// PartOfSite is the reason for passing over the folder of a site's pages.
const PartOfSite = "part of a site, which is read through its index"

// Tree is this machine's roots, by path. It says whose skip rules hold where.
//
// A path follows the rules of the nearest root that the user named. An assistant's root has no rules of its own, so
// it can never bring in what the user left out.
type Tree struct {
	home  place.Home
	roots map[string]backend.Root
	// order has the paths as they were first named. It may have some that were dropped since.
	order []string
	// foreign are the roots of a cluster's other machines.
	foreign []backend.Root
	// closed has the reason for passing over each folder that no walk may enter.
	closed map[string]string
}

// Tree returns the roots in some settings.
func (p *Policy) Tree(s backend.Settings) *Tree {
	t := &Tree{home: p.Home, roots: map[string]backend.Root{}, closed: map[string]string{}}
	for _, root := range s.Roots {
		if root.Origin == p.Home.Origin {
			t.Set(p.Home.RootPath(root), root)
		} else {
			t.foreign = append(t.foreign, root)
		}
	}
	t.closed[p.Home.String()] = "the database"
	for _, folder := range p.Catalog.Folders(s) {
		t.closed[folder] = PartOfSite
	}
	return t
}

// Root returns the root at a path, if there is one.
func (t *Tree) Root(path string) (root backend.Root, found bool) {
	root, found = t.roots[path]
	return root, found
}

// Set adds or replaces the root at a path.
func (t *Tree) Set(path string, root backend.Root) {
	if _, known := t.roots[path]; !known {
		t.order = append(t.order, path)
	}
	t.roots[path] = root
}

// Paths returns those of the roots, in the order in which they were named.
func (t *Tree) Paths() (paths []string) {
	seen := map[string]bool{}
	for _, path := range t.order {
		if _, found := t.roots[path]; found && !seen[path] {
			seen[path] = true
			paths = append(paths, path)
		}
	}
	return paths
}

// Roots returns the roots for the settings, with those of other machines.
func (t *Tree) Roots() []backend.Root {
	roots := slices.Clone(t.foreign)
	for _, path := range t.Paths() {
		roots = append(roots, t.roots[path])
	}
	return roots
}

// Drop forgets the root at a path. Its files then follow the root above it.
func (t *Tree) Drop(path string) { delete(t.roots, path) }

// Nearest returns the path of the lowest root that holds a path, or "".
func (t *Tree) Nearest(path string) string {
	for above := range userpath.Upwards(path) {
		if _, found := t.roots[above]; found {
			return above
		}
	}
	return ""
}

// NearestByUser is [Tree.Nearest] among the roots that the user named.
func (t *Tree) NearestByUser(path string) string {
	for above := range userpath.Upwards(path) {
		if t.roots[above].ByUser {
			return above
		}
	}
	return ""
}

// Governor returns the file or folder whose rules hold for a path, or "" if the path is under no root.
func (t *Tree) Governor(path string) string {
	governor := t.NearestByUser(path)
	nearest := t.Nearest(path)
	if nearest == governor {
		return governor
	}
	under := t.home.Path(string(t.roots[nearest].Under))
	if !userpath.Within(under, nearest) {
		// The root is from before this was recorded, and does not lie beside the database.
		under = filepath.Dir(nearest)
	}
	if t.roots[nearest].Under == "" && governor != "" {
		return governor
	}
	return lower(governor, under)
}

// lower returns the one of two paths that lies in the other. Either may be "".
func lower(a, b string) string {
	if len(a) >= len(b) {
		return a
	}
	return b
}

// Closed returns the reason why a path is read by no walk, or "".
func (t *Tree) Closed(path string) string {
	for above := range userpath.Upwards(path) {
		if reason := t.closed[above]; reason != "" {
			return reason
		}
	}
	return ""
}

// Globs returns those that hold in a folder, relative to it.
func (t *Tree) Globs(folder string) find.Options {
	above := t.NearestByUser(folder)
	if above == "" {
		return find.Options{}
	}
	return GlobsBelow(t.roots[above], above, folder)
}

// Rules returns the options for a walk of a folder.
func (t *Tree) Rules(folder string) find.Options {
	opts := t.Globs(folder)
	opts.Closed = t.closed
	opts.Nested = func(path string) bool { return t.roots[path].ByUser }
	// Naming a subfolder must not get around the ignore files of what was shared around it.
	for above := range userpath.Upwards(folder) {
		if _, isRoot := t.roots[above]; isRoot || above == t.home.Base() {
			opts.Top = above
		}
	}
	return opts
}

// GlobsBelow returns a root's globs as they apply from a path at or below the root's own.
func GlobsBelow(root backend.Root, rootPath, path string) find.Options {
	globs := find.Options{Include: slices.Clone(root.Include), Exclude: slices.Clone(root.Exclude)}
	if path == rootPath {
		return globs
	}
	relative, _ := filepath.Rel(rootPath, path)
	return globs.Below(filepath.ToSlash(relative))
}
