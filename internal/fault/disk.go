package fault

import (
	"errors"
	"runtime"
	"strings"
	"syscall"
)

// NoSpace reports whether a write failed for a full disk, a quota or a limit on a file's size.
func NoSpace(err error) bool {
	codes := []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}
	if runtime.GOOS == "windows" {
		codes = []syscall.Errno{39, 112} // ERROR_HANDLE_DISK_FULL, ERROR_DISK_FULL
	}
	for _, code := range codes {
		// bbolt keeps only the text of some causes.
		if errors.Is(err, code) || err != nil && strings.HasSuffix(err.Error(), ": "+code.Error()) {
			return true
		}
	}
	return false
}
