//go:build !linux && !darwin

package source

import "io/fs"

// inodeOf returns zeros, so on these systems only a file's size and its time of modification show a change.
func inodeOf(fs.FileInfo) (changed int64, device uint64) { return 0, 0 }
