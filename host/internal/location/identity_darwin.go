package location

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// folderID returns what tells a folder from all others wherever it is moved on its disk, or "".
func folderID(dir string) string {
	var status unix.Stat_t
	if err := unix.Stat(dir, &status); err != nil {
		return ""
	}
	return fmt.Sprintf("%x-%x", status.Ino, status.Btim.Nano())
}
