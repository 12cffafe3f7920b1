package location

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

const databaseName = ".anole"

// Locate applies the one rule by which the CLI and the server choose a
// database; docs/cli.md states it. first is the first PATH, or "".
func Locate(named, first string) (Home, error) {
	if named != "" {
		return namedHome(userpath.Real(named)), nil
	}
	wd, usable := WorkingFolder()
	return locate(first, wd, usable)
}

// namedHome returns the home of a database that was named with --db. "Dropbox/notes/.anole" also names the detached
// database of Dropbox/notes, although no such folder exists.
func namedHome(path string) Home {
	if filepath.Base(path) == databaseName && !userpath.Exists(path) {
		if home, found := findDetached(filepath.Dir(path)); found {
			return home
		}
	}
	return Folder(path)
}

// LocateFor is [Locate] for a server or a search that is about some paths. The working folder's database is used only
// if that folder holds them all, so that a journal does not end up in the database of whichever project is open.
func LocateFor(paths []string) (Home, error) {
	wd, usable := WorkingFolder()
	isOutside := func(path string) bool { return !userpath.Within(wd, userpath.Real(path)) }
	candidates := paths
	if usable && slices.ContainsFunc(paths, isOutside) {
		candidates = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isOutside(path) })
	}
	// A path that is missing for now must not decide the location, if another can.
	exists := func(path string) bool { return userpath.Exists(userpath.Real(path)) }
	first := candidates[max(slices.IndexFunc(candidates, exists), 0)]
	if isOutside(first) {
		return locate(first, "", false)
	}
	return locate(first, wd, usable)
}

// locate returns the nearest database above the first path or the working folder, or else the home for a new one.
func locate(first, wd string, usable bool) (Home, error) {
	var folder string
	if first != "" {
		folder = userpath.Real(first)
		if !userpath.IsFolder(folder) {
			folder = filepath.Dir(folder)
		}
	}
	for _, start := range []string{folder, wd} {
		if start == "" {
			continue
		}
		for above := range userpath.Upwards(start) {
			if home, found := databaseOf(above); found {
				return home, nil
			}
		}
	}
	switch {
	case usable && (folder == "" || userpath.Within(wd, folder)):
		return newHome(wd), nil
	case folder != "":
		return newHome(folder), nil
	}
	fallback := dataFolder("default")
	if fallback == "" {
		return Home{}, fault.Invalid("Name a folder with --db or ANOLE_DB.",
			"there is no place for a database: no PATH, no usable working folder and no home folder")
	}
	return Folder(fallback), nil
}

// Inner returns the path of the database that belongs to the folder at this home, or "". It helps a user who has
// given --db the folder of the files by mistake.
func (h Home) Inner() string {
	if h.Shared() {
		return ""
	}
	inner, _ := databaseOf(h.name)
	return inner.name
}

// databaseOf returns a folder's own database. A detached one goes first, since the other may have come from another
// machine through the sync client.
func databaseOf(dir string) (_ Home, found bool) {
	if home, found := findDetached(dir); found {
		return home, true
	}
	path := filepath.Join(dir, databaseName)
	// A link does not count, because a cloned repository could point it at another of the user's databases.
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return Home{}, false
	}
	return Folder(path), true
}
