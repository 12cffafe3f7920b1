//go:build linux || darwin

package digest

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// identity returns a file's inode and change time. They differ even when a file is replaced by one of the same size and
// modification time, such as a retrained model that was copied with its times.
func identity(path string) string {
	var st unix.Stat_t
	if unix.Stat(path, &st) != nil {
		return ""
	}
	return fmt.Sprintf("%d %d", st.Ino, st.Ctim.Nano())
}
