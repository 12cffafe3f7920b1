// Package userpath interprets the paths that users give, in the same way for the command line and the engine.
//
// A real path, as [Real] returns it, is absolute and has no links, so that one file always has one name. The rest of
// anole compares and stores only real paths.
package userpath

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Home returns the user's home folder, or "". It also works where a client has emptied the environment.
func Home() string {
	if home, err := os.UserHomeDir(); err == nil {
		return home
	}
	if u, err := user.Current(); err == nil {
		return u.HomeDir
	}
	return ""
}

// Expand replaces a leading ~, which desktop clients pass on as it was typed.
func Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, "~"+string(filepath.Separator)) {
		home := Home()
		if home != "" {
			return filepath.Join(home, path[1:])
		}
	}
	return path
}

// Real returns the one absolute name of a path, with links resolved as far as the path exists.
func Real(path string) string {
	path = absolute(Expand(path))
	resolved, err := Resolve(path)
	if err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	parent := filepath.Dir(path)
	if parent != path && filepath.IsAbs(parent) {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// absolute is like [filepath.Abs], but leaves each ".." in place. In "link/../a", the system follows the link first,
// whereas Abs would shorten the path to "a".
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	// On Windows, paths such as `C:a` and `\a` are neither absolute nor relative to the working folder.
	isRelative := filepath.IsLocal(strings.ReplaceAll(path, "..", "x"))
	wd, err := os.Getwd()
	if err == nil && isRelative {
		return wd + string(filepath.Separator) + path
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	return abs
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

// IsFolder reports whether path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Exists reports whether there is anything at a path. A broken link counts, and so does a path that cannot be examined.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// Upwards yields an absolute path, and then each folder above it.
func Upwards(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := path; yield(at) && at != filepath.Dir(at); {
			at = filepath.Dir(at)
		}
	}
}

// A Set is absolute paths, each with all that lies below it. Unlike [WithinAny], it stays quick with thousands of them.
type Set map[string]bool

// NewSet returns the set of some paths.
func NewSet(paths ...string) Set {
	set := Set{}
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// Holds reports whether a path is in the set, or lies below one that is.
func (s Set) Holds(path string) bool { return s.Nearest(path) != "" }

// Nearest returns the lowest path of the set that holds a path, or "".
func (s Set) Nearest(path string) string {
	for above := range Upwards(path) {
		if s[above] {
			return above
		}
	}
	return ""
}
