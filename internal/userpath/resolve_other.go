//go:build !windows && !darwin

package userpath

import "path/filepath"

// Resolve returns the one name of a path that exists, which has no symlinks.
func Resolve(path string) (string, error) { return filepath.EvalSymlinks(path) }
