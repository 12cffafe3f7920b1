//go:build unix

package main

import (
	"syscall"
	"time"
)

// ownProcessorTime is what all of this process's threads have used so far.
func ownProcessorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
