package source

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Folders is the files under some paths, as far as they lie under the roots in the settings.
type Folders struct {
	Access *access.Policy
	// Paths are real paths to revisit, and Named those that this request names. Each brings the roots inside it along.
	Paths, Named []string
	// Changed, if not nil, has the paths under which anything may have changed. Nothing else is looked at.
	Changed []string

	// Attended says that the user is there and means it, even if a named folder has been emptied.
	Attended bool
	// MustExist makes an error of a named path that is missing.
	MustExist bool
	// Traits are given to every file. Their metadata comes from the roots.
	Traits Traits

	Observer Observer
}

// Open implements [Source].
func (f *Folders) Open(_ context.Context, item *Item, limit int64) ([]byte, backend.Stamp, error) {
	return ReadFile(f.Access.Home.Path(item.ID), limit)
}

// List implements [Source].
func (f *Folders) List(ctx context.Context, s *backend.Settings, loaders stages.Loaders) (*Listing, error) {
	l := &lister{
		Folders: f,
		out:     newListing(),
		home:    f.Access.Home,
		tree:    f.Access.Tree(*s),
		loaders: loaders,
		asked:   userpath.NewSet(slices.Concat(f.Paths, f.Named)...),
		named:   userpath.NewSet(f.Named...),
		changed: userpath.NewSet(f.Changed...),
		areas:   map[string]*area{},
		inAreas: userpath.Set{},
		walks:   map[string][]string{},
		traits:  map[string]*Traits{},

		formerRoots: userpath.Set{},
	}
	l.followRespelt(s, slices.Concat(f.Paths, f.Named))
	for _, path := range l.starts() {
		l.start(path)
	}
	// Where two walks come to one file, the one with the nearer rules speaks for it, and so goes first.
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(l.walks))) {
		if err := l.walk(ctx, folder); err != nil {
			return nil, err
		}
	}
	l.finish(s)
	return l.out, nil
}

// lister makes one listing of [Folders].
type lister struct {
	*Folders
	out     *Listing
	home    location.Home
	tree    *access.Tree
	loaders stages.Loaders

	asked, named, changed userpath.Set
	// areas are by path, and inAreas is the set of those paths.
	areas   map[string]*area
	inAreas userpath.Set
	// walks has, for each folder whose rules are needed, the paths to look at under them.
	walks map[string][]string
	// traits are by the path of the root whose metadata they have.
	traits map[string]*Traits
	// forgotten are the assistants' roots that have gone. The user's stay, as their files may come back.
	forgotten []string
	// formerRoots are the paths that roots had before their letter case changed.
	formerRoots userpath.Set
}

type area struct {
	Area
	// readable is false if nothing is known of what it holds. Whole is false if only some of it is looked at.
	readable, whole bool
	// skipped counts what was passed over, by reason.
	skipped map[string]int
}

// starts returns the paths at which something is to be looked at, each before those inside it.
func (l *lister) starts() (paths []string) {
	for _, path := range slices.Concat(l.tree.Paths(), l.Paths, l.Named) {
		if l.asked.Holds(path) && l.tree.Nearest(path) != "" && len(l.changedIn(path)) > 0 {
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

// start decides how a root, or a path inside one, is to be looked at.
func (l *lister) start(path string) {
	root, _ := l.tree.Root(path)
	outer := l.areas[l.inAreas.Nearest(path)]
	trusted := l.Access.Trust.MayRead(l.tree.Nearest(path))
	exists := userpath.Exists(path) || placeholder.IsAt(path)
	// The walk of the folder around it tells what became of a root that has gone or turned into a link.
	if outer != nil && (!trusted || !exists || isLink(path)) {
		l.tree.Drop(path)
		if !exists && outer.readable && !root.ByUser {
			l.forgotten = append(l.forgotten, path)
		}
		return
	}

	parts := l.changedIn(path)
	a := &area{Area: Area{Name: path}, whole: parts[0] == path, skipped: map[string]int{}}
	if outer == nil || root.ByUser {
		l.areas[path], l.inAreas[path] = a, true
		for _, part := range parts {
			l.out.Prefixes = append(l.out.Prefixes, l.home.Prefix(part))
		}
	}
	switch {
	case !trusted:
		l.hold(path, Traits{Reason: "its folder is not read, because you have not trusted it"}, true)
		l.warn("%s was not read: the database names it, and you have not. If you want it read, run anole ingest on it", path)
	case !exists:
		l.missing(path)
	case l.tree.Closed(path) != "":
		l.out.Skipped = append(l.out.Skipped, Problem{l.home.Source(path), l.tree.Closed(path)})
	default:
		a.readable = true
		isConfirmed := l.Attended && l.named.Holds(path)
		a.Emptied = a.whole && !isConfirmed && isBare(path)
		governor := l.tree.Governor(path)
		l.walks[governor] = append(l.walks[governor], parts...)
	}
}

// missing holds what lay below a root that is not there. A root that was one file is gone if its folder is still there.
func (l *lister) missing(path string) {
	l.hold(path, Traits{
		Reason: l.home.Source(path) + " is missing",
		Advice: fmt.Sprintf("%s is missing, and its documents were kept. If it is gone for good: anole delete %[1]s", path),
	}, !userpath.Exists(filepath.Dir(path)))
	if l.MustExist && l.named[path] {
		l.out.Errors = append(l.out.Errors, Problem{l.home.Source(path), "does not exist; it is indexed once it does"})
	}
}

// hold says that nothing is known of what lies below a path, and perhaps of the path itself.
func (l *lister) hold(path string, why Traits, itselfToo bool) {
	item := Item{ID: l.home.Source(path), Verdict: Unknown, Traits: &why}
	l.judgeBelow(path, item)
	if itselfToo {
		l.out.Items = append(l.out.Items, item)
	}
}

func (l *lister) judgeBelow(path string, item Item) {
	l.out.Folders[l.home.Source(path)] = item
	// The IDs of what lies beside the database are relative, and do not start with that of a folder further up.
	if userpath.Within(path, l.home.Base()) {
		l.out.Folders["."] = item
	}
}

func (l *lister) warn(format string, args ...any) {
	l.out.Warnings = append(l.out.Warnings, fmt.Sprintf(format, args...))
}

// finish completes the listing, and notes in the settings what was learnt of the roots.
func (l *lister) finish(s *backend.Settings) {
	l.out.sortItems()
	l.out.AreaOf = l.areaOf
	isWanted := func(item Item) bool { return item.Verdict == Wanted }
	// What one walk has passed over, another with nearer rules may have taken.
	l.out.Skipped = slices.DeleteFunc(l.out.Skipped, func(p Problem) bool {
		at, found := slices.BinarySearchFunc(l.out.Items, p.Source, func(item Item, id string) int {
			return strings.Compare(item.ID, id)
		})
		return found && isWanted(l.out.Items[at])
	})

	stored := l.Access.Tree(*s)
	for _, path := range l.forgotten {
		stored.Drop(path)
	}
	nothingWanted := !slices.ContainsFunc(l.out.Items, isWanted)
	for _, path := range stored.Paths() {
		a := l.areas[path]
		if a == nil || !a.readable || !a.whole {
			continue
		}
		root, _ := stored.Root(path)
		root.Skipped = a.skipped
		root.Yields = root.Yields || root.ByUser && l.tree.IsCovered(path)
		stored.Set(path, root)
		if nothingWanted {
			l.warn("found no file to index under %s (%d skipped)", path, len(l.out.Skipped))
			nothingWanted = false
		}
	}
	s.Roots = stored.Roots()
}

func (l *lister) areaOf(id string) *Area {
	path := l.home.Path(id)
	if former := l.formerRoots.Nearest(path); former != "" && !backend.IsURL(id) {
		return &Area{Name: former}
	}
	if backend.IsURL(id) || l.Changed != nil && !l.changed.Holds(path) || l.tree.Closed(path) == access.PartOfSite {
		return nil
	}
	if a := l.areas[l.inAreas.Nearest(path)]; a != nil {
		return &a.Area
	}
	return nil
}

// isLink reports whether a path is a link or leads through one.
func isLink(path string) bool {
	resolved, err := userpath.Resolve(path)
	return err == nil && resolved != path
}

// isBare reports whether a folder holds no file but hidden ones, such as the database itself.
func isBare(dir string) bool {
	if placeholder.IsAt(dir) {
		return false
	}
	entries, err := os.ReadDir(dir)
	isContent := func(e fs.DirEntry) bool {
		name, _ := placeholder.StandsFor(e.Name())
		return !strings.HasPrefix(name, ".") && (!e.IsDir() || !isBare(filepath.Join(dir, e.Name())))
	}
	return err == nil && !slices.ContainsFunc(entries, isContent)
}
