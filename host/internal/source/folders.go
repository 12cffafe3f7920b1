package source

import (
	"context"
	"fmt"

	"github.com/anole/anole/host/internal/access"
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
	// Traits are given to every file. Their metadata comes from the roots.
	Traits Traits

	Observer Observer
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
	// areas are keyed by path, and areaPaths is the set of those keys.
	areas     map[string]*area
	areaPaths userpath.Set
	// walks has the paths to look at, by their governor: the root whose ignore rules and globs apply to them.
	walks map[string][]string
	// traits has, by the path of a root, the traits that the wanted files under it share.
	traits map[string]*Traits
	// goneRoots are the missing roots that assistants had added. The user's roots stay, as their files may come back.
	goneRoots []string
	// formerRoots are the paths that roots had before their letter case changed.
	formerRoots userpath.Set
}

// An area is an [Area] with what the listing has found out about it.
type area struct {
	Area
	// readable is false if the area could not be looked at, and whole is false if only some of it was.
	readable, whole bool
	// skipped counts what was passed over, by reason.
	skipped map[string]int
}

// hold gives a path, and all that lies below it, the verdict [Unknown].
func (l *lister) hold(path string, why Traits) {
	item := Item{ID: l.home.Source(path), Verdict: Unknown, Traits: &why}
	l.judgeBelow(path, item)
	l.out.Items = append(l.out.Items, item)
}

// judgeBelow gives an item's verdict to all that lies below a path.
func (l *lister) judgeBelow(path string, item Item) {
	l.out.Folders[l.home.Source(path)] = item
	// Files under the database's base folder have relative IDs, which do not start with the ID of a folder above that.
	if userpath.Within(path, l.home.Base()) {
		l.out.Folders["."] = item
	}
}

func (l *lister) warn(format string, args ...any) {
	l.out.Warnings = append(l.out.Warnings, fmt.Sprintf(format, args...))
}

// areaAround returns the innermost area that holds a path, or nil.
func (l *lister) areaAround(path string) *area { return l.areas[l.areaPaths.Nearest(path)] }
