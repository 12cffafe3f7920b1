//go:build unix

package dirmode

import (
	"io/fs"
	"os"
	"syscall"
)

// applyToFile gives a new file the folder's owners, and undoes the umask. It ignores
// failures: not every file system has modes, and a user need not be in the folder's group.
func (m Mode) applyToFile(file *os.File, perm fs.FileMode) {
	if m.folder != nil {
		owners := m.folder.Sys().(*syscall.Stat_t)
		user := -1
		if os.Geteuid() == 0 {
			// A private file that root kept would lock the folder's owner out.
			user = int(owners.Uid)
		}
		_ = file.Chown(user, int(owners.Gid))
	}
	_ = file.Chmod(perm)
}

// applyToFolder does the same for a new folder, unless a link has taken its place.
func (m Mode) applyToFolder(path string, perm fs.FileMode) {
	dir, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return
	}
	defer dir.Close()
	m.applyToFile(dir, perm)
}
