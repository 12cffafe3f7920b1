// Package location finds a database's folder, and translates between paths and sources.
//
// A source is the name under which a file is stored: "docs/a.md" for /work/docs/a.md, if the database is /work/.anole.
// Begin with [Locate], which returns a [Home]. The database of a folder that a sync client copies is stored elsewhere;
// detached.go explains why and where.
package location

import (
	"path/filepath"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Home is where a database is, and what its sources are relative to.
type Home struct {
	// name is the real path of the database's folder, or its address in a cluster.
	name string
	// base is the folder that sources are relative to.
	base string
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

// Source returns the source for a real path, with forward slashes. It is relative if the path lies inside the base,
// so that a folder can be moved together with its database.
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
