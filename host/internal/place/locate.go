package place

import (
	"os"
	"os/user"
	"path/filepath"
	"runtime"

	"github.com/anole/anole/internal/fault"
)

const databaseName = ".anole"

// Locate applies the one rule by which the CLI and the server choose a
// database; docs/cli.md states it. first is the first PATH, or "".
func Locate(named, first string) (Home, error) {
	if named != "" {
		return Folder(Real(named)), nil
	}
	wd, usable := WorkingFolder()
	var folder string
	if first != "" {
		folder = Real(first)
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			folder = filepath.Dir(folder)
		}
	}
	for _, start := range []string{folder, wd} {
		if found := nearest(start); found != "" {
			return Folder(found), nil
		}
	}
	switch {
	case usable && (folder == "" || Within(wd, folder)):
		return Folder(filepath.Join(wd, databaseName)), nil
	case folder != "":
		return Folder(filepath.Join(folder, databaseName)), nil
	}
	data := userFolder("XDG_DATA_HOME", ".local/share")
	if data == "" {
		return Home{}, fault.Invalid("Name a folder with --db or ANOLE_DB.",
			"there is no place for a database: no PATH, no usable working folder and no home folder")
	}
	return Folder(Real(filepath.Join(data, "anole", "default"))), nil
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

// userHome also works where a client has emptied the environment.
func userHome() string {
	if home, err := os.UserHomeDir(); err == nil {
		return home
	}
	if u, err := user.Current(); err == nil {
		return u.HomeDir
	}
	return ""
}

// userFolder returns the folder that an XDG variable names, or the system's
// equivalent, or "".
func userFolder(variable, underHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	switch runtime.GOOS {
	case "windows":
		underHome = "AppData/Local"
	case "darwin":
		underHome = "Library/Application Support"
	}
	if home := userHome(); home != "" {
		return filepath.Join(home, filepath.FromSlash(underHome))
	}
	return ""
}
