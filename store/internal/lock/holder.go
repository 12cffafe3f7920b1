package lock

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Holder returns the id of a process that stands in the way, or 0.
func (l Lock) Holder() int {
	// Only the kernel knows of readers, and of a process that was stopped at the gate.
	pids := append(lockers(l.Path), lockers(l.Path+".gate")...)
	for _, pid := range pids {
		if stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); strings.Contains(strings.ToUpper(string(stat)), ") T ") {
			return pid
		}
	}
	if len(pids) > 0 {
		return pids[0]
	}
	text, _ := os.ReadFile(l.Path + ".pid")
	pid, _ := strconv.Atoi(string(text))
	return pid
}
