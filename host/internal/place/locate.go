package place

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

const databaseName = ".anole"

// Locate applies the one rule by which the CLI and the server choose a
// database; docs/cli.md states it. first is the first PATH, or "".
func Locate(named, first string) (Home, error) {
	if named != "" {
		return Folder(userpath.Real(named)), nil
	}
	wd, usable := WorkingFolder()
	return locate(first, wd, usable)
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
	// A path that is missing for now must not decide the place, if another can.
	there := slices.IndexFunc(candidates, func(path string) bool { return userpath.Exists(userpath.Real(path)) })
	first := candidates[max(there, 0)]
	if isOutside(first) {
		return locate(first, "", false)
	}
	return locate(first, wd, usable)
}

func locate(first, wd string, usable bool) (Home, error) {
	var folder string
	if first != "" {
		folder = userpath.Real(first)
		if !userpath.IsFolder(folder) {
			folder = filepath.Dir(folder)
		}
	}
	for _, start := range []string{folder, wd} {
		if found := nearest(start); found != "" {
			return Folder(found), nil
		}
	}
	switch {
	case usable && (folder == "" || userpath.Within(wd, folder)):
		return Folder(filepath.Join(wd, databaseName)), nil
	case folder != "":
		return Folder(filepath.Join(folder, databaseName)), nil
	}
	data := UserFolder("XDG_DATA_HOME", ".local/share")
	if data == "" {
		return Home{}, fault.Invalid("Name a folder with --db or ANOLE_DB.",
			"there is no place for a database: no PATH, no usable working folder and no home folder")
	}
	return Folder(userpath.Real(filepath.Join(data, "anole", "default"))), nil
}

// Inner returns the database that lies straight inside the folder, or "".
func (h Home) Inner() string {
	if h.Shared() {
		return ""
	} else if found := nearest(h.name); filepath.Dir(found) == h.name {
		return found
	}
	return ""
}

func nearest(dir string) string {
	for dir != "" {
		candidate := filepath.Join(dir, databaseName)
		// Not through a link: a cloned repository could point at another of the user's databases.
		if info, err := os.Lstat(candidate); err == nil && info.IsDir() {
			return candidate
		}
		if filepath.Dir(dir) == dir {
			break
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// UserFolder returns the folder that an XDG variable names, or the system's
// equivalent, or "".
func UserFolder(variable, underHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	switch runtime.GOOS {
	case "windows":
		underHome = "AppData/Local"
	case "darwin":
		underHome = "Library/Application Support"
	}
	if home := userpath.Home(); home != "" {
		return filepath.Join(home, filepath.FromSlash(underHome))
	}
	return ""
}
