package location

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// folderID returns what tells a folder from all others wherever it is moved on its disk, or "".
// It has the time of birth, because the number of a removed folder is given out again.
func folderID(dir string) string {
	var status unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, dir, 0, unix.STATX_INO|unix.STATX_BTIME, &status)
	if err != nil || status.Mask&unix.STATX_BTIME == 0 {
		return ""
	}
	return fmt.Sprintf("%x-%x.%x", status.Ino, status.Btime.Sec, status.Btime.Nsec)
}
