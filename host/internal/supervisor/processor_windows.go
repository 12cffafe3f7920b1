package supervisor

import (
	"time"

	"golang.org/x/sys/windows"
)

// processorTime returns the time that the process has run for, or zero if it is gone.
func (c *child) processorTime() time.Duration {
	var created, exited, system, user windows.Filetime
	// After a failure the times stay zero.
	_ = c.cmd.Process.WithHandle(func(handle uintptr) {
		_ = windows.GetProcessTimes(windows.Handle(handle), &created, &exited, &system, &user)
	})
	return duration(system) + duration(user)
}

func duration(t windows.Filetime) time.Duration {
	return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100 * time.Nanosecond
}
