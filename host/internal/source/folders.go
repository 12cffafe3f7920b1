package source

import (
	"context"
	"fmt"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Folders is the files under some paths, as far as they lie under the roots in the settings. A root is a file or folder
// that has been ingested.
type Folders struct {
	Access *access.Policy
	// Paths are real paths to revisit, and Named those that the request names. The roots inside them are listed too.
	Paths, Named []string
	// Changed, if not nil, has the paths under which anything may have changed. Nothing else is looked at.
	Changed []string

	// Attended says that the user has asked for this very ingest. A named folder that is empty is then taken to have
	// been emptied on purpose, and not to be a disk that is not mounted.
	Attended bool
	// MustExist makes an error of a named path that is missing.
	MustExist bool
	// Details are given to every file. Their metadata comes from the roots.
	Details Details

	Observer find.Observer
}

// Open implements [Source].
func (f *Folders) Open(_ context.Context, item *Item, limit int64) ([]byte, backend.Stamp, error) {
	return ReadFile(f.Access.Home.Path(item.ID), limit)
}

// lister makes one listing of [Folders].
type lister struct {
	*Folders
	out     *Listing
	home    location.Home
	tree    *access.Tree
	loaders stages.Loaders

	// requested has Paths and Named, and the other two sets have Named and Changed.
	requested, named, changed userpath.Set
	// roots are keyed by path, and rootPaths is the set of those keys.
	roots     map[string]*listedRoot
	rootPaths userpath.Set
	// walks has the paths to look at, by the root whose ignore rules and globs apply to them.
	walks map[string][]string
	// details has, by the path of a root, the details that the wanted files under it share.
	details map[string]*Details
	// goneRoots are the missing roots that assistants had added. The user's roots stay, as their files may come back.
	goneRoots []string
	// formerRoots are the paths that roots had before their letter case changed.
	formerRoots userpath.Set
}

// A listedRoot is a [Root] with what the listing has found out about it.
type listedRoot struct {
	Root
	// readable is false if the root could not be looked at, and whole is false if only some of it was.
	readable, whole bool
	// skipped counts what was passed over, by reason.
	skipped map[string]int
}

// addUnreachable gives a path, and all that lies below it, the verdict [Unreachable].
func (l *lister) addUnreachable(path string, why Details) {
	item := Item{ID: l.home.Source(path), Verdict: Unreachable, Details: &why}
	l.setVerdictBelow(path, item)
	l.out.Items = append(l.out.Items, item)
}

// setVerdictBelow gives an item's verdict to all that lies below a path.
func (l *lister) setVerdictBelow(path string, item Item) {
	l.out.Folders[l.home.Source(path)] = item
	// Files under the database's base folder have relative IDs, which do not start with the ID of a folder above that.
	if userpath.Within(path, l.home.Base()) {
		l.out.Folders["."] = item
	}
}

func (l *lister) warn(format string, args ...any) {
	l.out.Warnings = append(l.out.Warnings, fmt.Sprintf(format, args...))
}

// rootAround returns the innermost listed root that holds a path, or nil.
func (l *lister) rootAround(path string) *listedRoot { return l.roots[l.rootPaths.Nearest(path)] }
