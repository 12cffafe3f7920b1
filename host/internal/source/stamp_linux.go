package source

import (
	"io/fs"
	"syscall"
)

// inodeOf returns the time at which a file's inode last changed, and the device that it is on.
func inodeOf(info fs.FileInfo) (changed int64, device uint64) {
	sys := info.Sys().(*syscall.Stat_t)
	return sys.Ctim.Nano(), sys.Dev
}
