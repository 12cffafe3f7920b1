// Package place knows where things are and who may reach them: the database's
// folder, the names of its sources, a model's roots and what the user trusts.
package place

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
)

// Expand replaces a leading ~, which desktop clients pass on as it was typed.
func Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, "~"+string(filepath.Separator)) {
		if home := userHome(); home != "" {
			return filepath.Join(home, path[1:])
		}
	}
	return path
}

// Real returns the one absolute name of a path, with links resolved as far as
// the path exists.
func Real(path string) string {
	path = Expand(path)
	// The system resolves ".." after links, and filepath.Abs before.
	if wd, err := os.Getwd(); err == nil && filepath.IsLocal(strings.ReplaceAll(path, "..", "x")) {
		path = wd + string(filepath.Separator) + path
	} else if !filepath.IsAbs(path) {
		if abs, err := filepath.Abs(path); err == nil {
			path = abs
		}
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	if parent := filepath.Dir(path); parent != path && filepath.IsAbs(parent) {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// Within reports whether path is dir or lies below it. Both are absolute.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+string(filepath.Separator))
}

// WithinAny reports whether path is [Within] one of the dirs.
func WithinAny(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Within(dir, path) })
}

// WorkingFolder returns the working folder, unless it is one where desktop
// clients start servers without meaning anything by it.
func WorkingFolder() (string, bool) {
	wd, err := os.Getwd()
	if err != nil {
		return "", false
	}
	wd = Real(wd)
	return wd, !tooWide(wd)
}

// tooWide reports whether dir is the top of a file system or the home folder.
func tooWide(dir string) bool {
	home := userHome()
	return filepath.Dir(dir) == dir || home != "" && dir == Real(home)
}

// Home is where a database is, and what its sources are relative to.
type Home struct {
	// name is the real path of its folder, or its address in a cluster.
	name, base string
	// Origin tells this machine's files from those of a cluster's other writers. It is empty for a folder.
	Origin backend.Name
}

// Folder returns the home of the database at a real path.
func Folder(path string) Home { return Home{name: path, base: filepath.Dir(path)} }

func (h Home) String() string { return h.name }

// Base is the folder that holds the database, or that stands in for it.
func (h Home) Base() string { return h.base }

// Source names a real path: relative to the base when inside it, so that the
// pair can be moved, and always with forward slashes.
func (h Home) Source(path string) string {
	if Within(h.Base(), path) {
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
