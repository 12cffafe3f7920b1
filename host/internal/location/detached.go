package location

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/anole/anole/internal/userpath"
)

// A sync client would upload a database's text, copy its files in the middle of a commit, and let two machines write
// it with no lock between them. So the database of a synced folder is detached: it lies in the user's data folder,
// under a copy of the folder's path. That of /home/me/Dropbox is DATA/anole/synced/home/me/Dropbox/.anole.
//
// Its path thus tells which folder it belongs to, also when it is named with --db.

// networkFolder stands for the two backslashes that start a network path on Windows.
const networkFolder = "UNC"

// dataFolder returns the real path of one of anole's folders among the user's data, or "".
func dataFolder(name string) string {
	data := userFolder("XDG_DATA_HOME", ".local/share")
	if data == "" {
		return ""
	}
	return userpath.Real(filepath.Join(data, name))
}

// detached returns the home that a folder's database has if it is detached. Top is [dataFolder] of "synced".
func detached(top, dir string) Home {
	volume := filepath.VolumeName(dir)
	drive := strings.TrimSuffix(volume, ":")
	if drive == volume && volume != "" {
		drive = networkFolder + volume
	}
	return Home{name: filepath.Join(top, drive, dir[len(volume):], databaseName), base: dir}
}

// ownerOf returns the folder that a detached database belongs to. It reports false for any other database.
func ownerOf(database string) (dir string, isDetached bool) {
	top := dataFolder("synced")
	parent := filepath.Dir(database)
	if top == "" || !userpath.Within(top, parent) {
		return "", false
	}
	const separator = string(filepath.Separator)
	rest, _ := filepath.Rel(top, parent)
	first, below, _ := strings.Cut(rest, separator)
	switch {
	case filepath.VolumeName(top) == "":
		dir = separator + rest
	case first == networkFolder:
		dir = separator + separator + below
	default:
		dir = first + ":" + separator + below
	}
	return userpath.Real(dir), true
}

// newHome returns the home for a folder's first database.
func newHome(dir string) Home {
	top := dataFolder("synced")
	// The user of a container often has no data folder to write in.
	if top != "" && isSynced(dir) && !isSynced(top) && canCreate(top) {
		return detached(top, dir)
	}
	return Folder(filepath.Join(dir, databaseName))
}

// canCreate reports whether a folder is there to be written, or could be made.
func canCreate(dir string) bool {
	for above := range userpath.Upwards(dir) {
		if !userpath.Exists(above) {
			continue
		}
		trial, err := os.MkdirTemp(above, ".anole-trial-")
		return err == nil && os.Remove(trial) == nil
	}
	return false
}

// findDetached returns a folder's detached database, if it has one.
func findDetached(dir string) (_ Home, found bool) {
	top := dataFolder("synced")
	if top == "" || !userpath.Exists(top) {
		return Home{}, false
	}
	home := detached(top, dir)
	home.renameIfOrphaned()
	if !userpath.IsFolder(home.name) {
		followMove(top, home)
	}
	if !userpath.IsFolder(home.name) {
		return Home{}, false
	}
	home.recordOwner()
	return home, true
}
