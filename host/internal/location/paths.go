// Package location knows where things are: the database's folder, and the paths behind the names of its sources.
package location

import (
	"path/filepath"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Home is where a database is, and what its sources are relative to.
type Home struct {
	// name is the real path of its folder, or its address in a cluster.
	name, base string
	// Origin tells this machine's files from those of a cluster's other writers. It is empty for a folder.
	Origin backend.Name
}

// Folder returns the home of the database at a real path.
func Folder(path string) Home {
	if owner, isDetached := ownerOf(path); isDetached {
		return Home{name: path, base: owner}
	}
	return Home{name: path, base: filepath.Dir(path)}
}

func (h Home) String() string { return h.name }

// Base is the folder that holds the database, or that stands in for it if the database is detached or in a cluster.
func (h Home) Base() string { return h.base }

// Source names a real path: relative to the base when inside it, so that the
// pair can be moved, and always with forward slashes.
func (h Home) Source(path string) string {
	if userpath.Within(h.Base(), path) {
		path, _ = filepath.Rel(h.Base(), path)
	}
	return filepath.ToSlash(path)
}

// Path is the inverse of Source.
func (h Home) Path(source string) string {
	path := filepath.FromSlash(source)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(h.Base(), path)
}
