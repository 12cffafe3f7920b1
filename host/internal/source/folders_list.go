package source

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// List implements [Source].
func (f *Folders) List(ctx context.Context, s *backend.Settings, loaders stages.Loaders) (*Listing, error) {
	l := &lister{
		Folders:   f,
		out:       newListing(),
		home:      f.Access.Home,
		tree:      f.Access.Tree(*s),
		loaders:   loaders,
		requested: userpath.NewSet(slices.Concat(f.Paths, f.Named)...),
		named:     userpath.NewSet(f.Named...),
		changed:   userpath.NewSet(f.Changed...),
		roots:     map[string]*listedRoot{},
		rootPaths: userpath.Set{},
		walks:     map[string][]string{},
		details:   map[string]*Details{},

		formerRoots: userpath.Set{},
	}
	l.followCaseChanges(s, slices.Concat(f.Paths, f.Named))
	for _, path := range l.starts() {
		l.start(path)
	}
	// If two walks come to the same file, the verdict of the inner one counts. The first item with an ID is the one
	// that stays, so inner folders go first.
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(l.walks))) {
		if err := l.walk(ctx, folder); err != nil {
			return nil, err
		}
	}
	l.finish(s)
	return l.out, nil
}

// starts returns the roots and requested paths that need a look. A folder comes before the paths inside it.
func (l *lister) starts() (paths []string) {
	for _, path := range slices.Concat(l.tree.Paths(), l.Paths, l.Named) {
		if l.requested.Holds(path) && l.tree.Nearest(path) != "" && len(l.changedIn(path)) > 0 {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// changedIn returns the parts of a path that need a look.
func (l *lister) changedIn(path string) []string {
	if l.Changed == nil || l.changed.Holds(path) {
		return []string{path}
	}
	isElsewhere := func(changed string) bool { return !userpath.Within(path, changed) }
	return slices.DeleteFunc(slices.Clone(l.Changed), isElsewhere)
}

// start schedules the walk of a root, or of a path inside one. If the path cannot be walked, because it is missing or
// not trusted, it notes that in the listing instead.
func (l *lister) start(path string) {
	root, _ := l.tree.Root(path)
	outer := l.rootAround(path)
	trusted := l.Access.Trust.MayRead(l.tree.Nearest(path))
	exists := userpath.Exists(path) || placeholder.IsAt(path)
	// If the path is missing, untrusted or now a link, the walk of the folder around it shows what has become of it.
	if outer != nil && (!trusted || !exists || isLink(path)) {
		l.tree.Drop(path)
		if !exists && outer.readable && !root.ByUser {
			l.goneRoots = append(l.goneRoots, path)
		}
		return
	}

	parts := l.changedIn(path)
	whyClosed := l.tree.Closed(path)
	listed := &listedRoot{Root: Root{Name: path}, whole: parts[0] == path, skipped: map[string]int{}}
	if outer == nil || root.ByUser {
		l.roots[path] = listed
		l.rootPaths[path] = true
		for _, part := range parts {
			l.out.Prefixes = append(l.out.Prefixes, l.home.Prefix(part))
		}
	}
	switch {
	case !trusted:
		l.addUnreachable(path, Details{Reason: "its folder is not read, because you have not trusted it"})
		l.warn("%s was not read: the database names it, and you have not. "+
			"If you want it read, run anole ingest on it", path)
	case !exists:
		l.missing(path)
	case whyClosed != "":
		l.out.Skipped = append(l.out.Skipped, Problem{l.home.Source(path), whyClosed})
	default:
		listed.readable = true
		isConfirmed := l.Attended && l.named.Holds(path)
		listed.Emptied = listed.whole && !isConfirmed && hasNoFiles(path)
		rulesRoot := l.tree.RulesRoot(path)
		l.walks[rulesRoot] = append(l.walks[rulesRoot], parts...)
	}
}

// missing keeps the documents below a root that is not there, since its disk may only be away. A root that was a single
// file counts as gone if its folder is still there.
func (l *lister) missing(path string) {
	why := Details{
		Reason: l.home.Source(path) + " is missing",
		Advice: path + " is missing, and its documents were kept. If it is gone for good: anole delete " + path,
	}
	if userpath.Exists(filepath.Dir(path)) {
		l.setVerdictBelow(path, Item{ID: l.home.Source(path), Verdict: Unreachable, Details: &why})
	} else {
		l.addUnreachable(path, why)
	}
	if l.MustExist && l.named[path] {
		l.out.Errors = append(l.out.Errors, Problem{l.home.Source(path), "does not exist; it is indexed once it does"})
	}
}

// finish completes the listing, and notes in the settings what was learnt of the roots.
func (l *lister) finish(s *backend.Settings) {
	l.out.sortItems()
	l.out.RootOf = l.rootOf
	isWanted := func(item Item) bool { return item.Verdict == Wanted }
	// A file that an outer walk has skipped is not reported so if an inner walk wants it.
	l.out.Skipped = slices.DeleteFunc(l.out.Skipped, func(p Problem) bool {
		at, found := slices.BinarySearchFunc(l.out.Items, p.Source, func(item Item, id string) int {
			return strings.Compare(item.ID, id)
		})
		return found && isWanted(l.out.Items[at])
	})

	stored := l.Access.Tree(*s)
	for _, path := range l.goneRoots {
		stored.Drop(path)
	}
	nothingWanted := !slices.ContainsFunc(l.out.Items, isWanted)
	for _, path := range stored.Paths() {
		listed := l.roots[path]
		if listed == nil || !listed.readable || !listed.whole {
			continue
		}
		root, _ := stored.Root(path)
		root.Skipped = listed.skipped
		root.Yields = root.Yields || root.ByUser && l.tree.IsCovered(path)
		stored.Set(path, root)
		if nothingWanted {
			l.warn("found no file to index under %s (%d skipped)", path, len(l.out.Skipped))
			nothingWanted = false
		}
	}
	s.Roots = stored.Roots()
}

// rootOf is the listing's [Listing.RootOf].
func (l *lister) rootOf(id string) *Root {
	if backend.IsURL(id) {
		return nil
	}
	path := l.home.Path(id)
	former := l.formerRoots.Nearest(path)
	if former != "" {
		return &Root{Name: former}
	}
	wasLookedAt := l.Changed == nil || l.changed.Holds(path)
	if !wasLookedAt || l.tree.Closed(path) == access.PartOfSite {
		return nil
	}
	listed := l.rootAround(path)
	if listed == nil {
		return nil
	}
	return &listed.Root
}

// isLink reports whether a path is a link or leads through one.
func isLink(path string) bool {
	resolved, err := userpath.Resolve(path)
	return err == nil && resolved != path
}

// hasNoFiles reports whether a folder holds no file but hidden ones, such as the database itself.
func hasNoFiles(dir string) bool {
	if placeholder.IsAt(dir) {
		return false
	}
	entries, err := os.ReadDir(dir)
	isContent := func(e fs.DirEntry) bool {
		name, _ := placeholder.StandsFor(e.Name())
		return !strings.HasPrefix(name, ".") && (!e.IsDir() || !hasNoFiles(filepath.Join(dir, e.Name())))
	}
	return err == nil && !slices.ContainsFunc(entries, isContent)
}
