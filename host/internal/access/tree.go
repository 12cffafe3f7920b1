package access

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// PartOfSite is the reason for passing over the folder of a site's pages.
const PartOfSite = "part of a site, which is read through its index"

// A Tree holds this machine's roots by path, and tells whose skip rules apply to a path.
//
// For example, if the user has ingested both docs and docs/api, then docs/api/a.md follows the rules of docs/api, and
// also the exclusions of docs. The nearest root that the user named has the rules for a path, and those above it only
// exclude. A root that an assistant added has no rules of its own, so it can never bring in what the user left out.
//
// A Tree caches what it has read from ignore files and from git, so use a new one for each run.
type Tree struct {
	home  location.Home
	roots map[string]backend.Root
	// order has the roots' paths in the order in which they were named. It may have some that were dropped since.
	order []string
	// foreign are the roots of a cluster's other machines.
	foreign []backend.Root
	// closed maps each folder that no walk may enter to the reason.
	closed map[string]string
	// limits has the globs that servers were given, by folder. Those of other machines are in foreignLimits.
	limits        map[string]backend.Root
	foreignLimits []backend.Root

	git find.Git
	// overruled caches [Tree.isOverruled].
	overruled map[string]bool
}

// Tree returns the tree of the roots in a database's settings.
func (p *Policy) Tree(s backend.Settings) *Tree {
	t := &Tree{
		home:      p.Home,
		roots:     map[string]backend.Root{},
		closed:    map[string]string{},
		limits:    map[string]backend.Root{},
		overruled: map[string]bool{},
	}
	for _, limit := range s.Limits {
		if limit.Origin == p.Home.Origin {
			t.limits[p.Home.RootPath(limit)] = limit
		} else {
			t.foreignLimits = append(t.foreignLimits, limit)
		}
	}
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
	clear(t.overruled)
}

// Copy gives a path the root of another, with its options and its limits, unless it has a root of its own.
func (t *Tree) Copy(from, to string) {
	if _, taken := t.roots[to]; taken {
		return
	}
	root := t.roots[from]
	root.Source = backend.Name(t.home.Source(to))
	t.Set(to, root)
	t.setLimit(to, t.limits[from].Include, t.limits[from].Exclude)
}

// Paths returns the paths of the roots, in the order in which they were named.
func (t *Tree) Paths() (paths []string) {
	seen := map[string]bool{}
	for _, path := range t.order {
		_, found := t.roots[path]
		if found && !seen[path] {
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
func (t *Tree) Drop(path string) {
	delete(t.roots, path)
	clear(t.overruled)
}

// Nearest returns the path of the lowest root that holds a path, or "".
func (t *Tree) Nearest(path string) string {
	for above := range userpath.Upwards(path) {
		if _, found := t.roots[above]; found {
			return above
		}
	}
	return ""
}

// NearestByUser is like [Tree.Nearest], but counts only the roots that the user named and that are not overruled.
func (t *Tree) NearestByUser(path string) string {
	for above := range userpath.Upwards(path) {
		if t.hasOwnRules(above) {
			return above
		}
	}
	return ""
}

// hasOwnRules reports whether a path is a root that is walked by its own rules.
func (t *Tree) hasOwnRules(path string) bool { return t.roots[path].ByUser && !t.isOverruled(path) }

// isOverruled reports whether a path is one of the user's roots that the root around it now skips, for example after a
// new ignore rule. Such a root is not dropped, so that its options apply again when the rule is lifted.
func (t *Tree) isOverruled(path string) bool {
	if !t.roots[path].Yields {
		return false
	}
	if _, known := t.overruled[path]; !known {
		reason, _ := t.judgeFromOutside(path)
		t.overruled[path] = reason != ""
	}
	return t.overruled[path]
}

// IsCovered reports whether a path is a folder that a walk of one of the user's roots around it would enter.
func (t *Tree) IsCovered(path string) bool {
	reason, judged := t.judgeFromOutside(path)
	return judged && reason == ""
}

// judgeFromOutside returns why the user's root around a folder skips it, or "". It reports false if it cannot tell.
func (t *Tree) judgeFromOutside(folder string) (reason string, judged bool) {
	if folder == filepath.Dir(folder) {
		return "", false
	}
	outer := t.NearestByUser(filepath.Dir(folder))
	if outer == "" || !userpath.IsFolder(folder) {
		return "", false
	}
	rules := t.Rules(outer)
	rules.Nested = nil
	// Only exclusions count here. A folder that the user named stays in, whatever the outer root's inclusions are.
	rules.Include = append(rules.Include, "**")
	reason, err := find.WhySkipped(outer, folder, rules)
	return reason, err == nil
}

// RulesRoot returns the file or folder whose rules hold for a path, or "" if the path is under no root.
func (t *Tree) RulesRoot(path string) string {
	rulesRoot := t.NearestByUser(path)
	nearest := t.Nearest(path)
	if nearest == rulesRoot || t.roots[nearest].Under == "" && rulesRoot != "" {
		return rulesRoot
	}
	under := t.home.Path(string(t.roots[nearest].Under))
	if !userpath.Within(under, nearest) {
		return cmp.Or(rulesRoot, t.guessUnder(nearest))
	}
	if t.roots[under].ByUser {
		return rulesRoot
	}
	return deeper(rulesRoot, under)
}

// guessUnder returns the folder from which to judge an assistant's root that lies outside the database's folder, and
// was stored before [backend.Root.Under] was recorded. It chooses the point where the path branches off from the
// database's path and from the home folder, so that every folder which the assistant may have chosen is judged.
func (t *Tree) guessUnder(path string) string {
	home := userpath.Real(userpath.Home())
	branch := path
	for above := range userpath.Upwards(path) {
		if above == filepath.Dir(above) || userpath.Within(above, t.home.Base()) || userpath.Within(above, home) {
			break
		}
		branch = above
	}
	// No rule applies to the folder at which a walk starts, so a hidden folder is judged from its parent.
	// The exception is ~/.local, which often holds documents.
	isHidden := strings.HasPrefix(filepath.Base(branch), ".") && branch != filepath.Join(home, ".local")
	if branch == path || isHidden {
		return filepath.Dir(branch)
	}
	return branch
}

// deeper takes two paths of which one lies in the other, and returns the inner one. Either may be "".
func deeper(a, b string) string {
	if len(a) >= len(b) {
		return a
	}
	return b
}

// Closed returns the reason why no walk may read a path, or "".
func (t *Tree) Closed(path string) string {
	for above := range userpath.Upwards(path) {
		reason := t.closed[above]
		if reason != "" {
			return reason
		}
	}
	return ""
}

// Globs returns the globs that apply in a folder, relative to it. The exclusions of all roots above it add up, but only
// the inclusions of the nearest root count.
func (t *Tree) Globs(folder string) (globs find.Options) {
	for above := range userpath.Upwards(folder) {
		root := t.roots[above]
		if root.ByUser {
			globs.Exclude = append(globs.Exclude, GlobsBelow(root, above, folder).Exclude...)
		}
		if limit, found := t.limits[above]; found {
			globs.Exclude = append(globs.Exclude, GlobsBelow(limit, above, folder).Exclude...)
		}
	}
	globs.Include = slices.Clone(t.limits[folder].Include)
	nearest := t.NearestByUser(folder)
	if nearest != "" {
		globs.Include = GlobsBelow(t.roots[nearest], nearest, folder).Include
	}
	return globs
}

// Rules returns the options for a walk of a folder.
func (t *Tree) Rules(folder string) find.Options {
	opts := t.Globs(folder)
	for path, limit := range t.limits {
		if path != folder && userpath.Within(folder, path) {
			opts.Exclude = append(opts.Exclude, find.Lift(limit.Exclude, relative(folder, path))...)
		}
	}
	opts.Closed = t.closed
	opts.Nested = t.hasOwnRules
	opts.Git = &t.git
	// Naming a subfolder must not get around the ignore files of a root above it.
	for above := range userpath.Upwards(folder) {
		_, isRoot := t.roots[above]
		if isRoot || above == t.home.Base() {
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
	return globs.Below(relative(rootPath, path))
}

// Excludes reports whether some globs of a folder exclude a path below it, with all that it holds.
func Excludes(globs []string, folder, path string) bool {
	return path != folder && find.Options{Exclude: globs}.Excludes(relative(folder, path))
}

// relative returns the way from a folder to a path in it, with forward slashes.
func relative(folder, path string) string {
	way, _ := filepath.Rel(folder, path)
	return filepath.ToSlash(way)
}
