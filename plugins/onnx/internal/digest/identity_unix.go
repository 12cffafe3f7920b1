//go:build linux || darwin

package digest

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// identity changes even when a file is replaced by one of the same size and
// date, as a retrained model copied with its times would be.
func identity(path string) string {
	var st unix.Stat_t
	if unix.Stat(path, &st) != nil {
		return ""
	}
	return fmt.Sprintf("%d %d", st.Ino, st.Ctim.Nano())
}
