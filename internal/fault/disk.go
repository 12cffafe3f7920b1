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
		const errorHandleDiskFull, errorDiskFull = 39, 112
		codes = []syscall.Errno{errorHandleDiskFull, errorDiskFull}
	}
	for _, code := range codes {
		// The text is compared too, because bbolt does not wrap some causes and only quotes them.
		if errors.Is(err, code) || err != nil && strings.HasSuffix(err.Error(), ": "+code.Error()) {
			return true
		}
	}
	return false
}
