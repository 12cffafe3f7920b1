//go:build !linux && !windows

package supervisor

import (
	"os/exec"
	"strings"
	"time"
)

// processorTime returns the time that the process has run for, or zero if it is gone.
func (c *child) processorTime() time.Duration {
	// Only cgo could ask macOS directly. Its ps prints minutes and seconds, as in 12:03.45.
	printed, err := exec.CommandContext(c.lifetime, "/bin/ps", "-o", "time=", "-p", c.ID()).Output()
	if err != nil {
		return 0
	}
	used, _ := time.ParseDuration(strings.Replace(strings.TrimSpace(string(printed)), ":", "m", 1) + "s")
	return used
}
