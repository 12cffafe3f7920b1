//go:build !linux

package ortlib

import "syscall"

// dieWithParent has no means here: an orphan finishes its download and exits.
func dieWithParent() *syscall.SysProcAttr { return nil }
