//go:build !linux

package ortlib

import "syscall"

// dieWithParent cannot be done on this system, so an orphaned package manager finishes its download and exits.
func dieWithParent() *syscall.SysProcAttr { return nil }
