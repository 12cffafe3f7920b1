package userpath

import (
	"io/fs"
	"syscall"
)

// isJunction reports whether Windows marks something as a folder while Go does not, which is how a junction appears.
func isJunction(info fs.FileInfo) bool {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && !info.IsDir() && data.FileAttributes&syscall.FILE_ATTRIBUTE_DIRECTORY != 0
}
