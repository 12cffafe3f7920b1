// Package userpath reads a path as a user gave it, in one way for the command line and the engine.
package userpath

import (
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
)

// Home also works where a client has emptied the environment.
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
		if home := Home(); home != "" {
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

// IsFolder reports whether path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
