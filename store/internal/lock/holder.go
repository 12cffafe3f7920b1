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
	pids := append(lockers(l.Path), lockers(l.gatePath())...)
	for _, pid := range pids {
		if isStopped(pid) {
			return pid
		}
	}
	if len(pids) > 0 {
		return pids[0]
	}
	text, _ := os.ReadFile(l.pidPath())
	pid, _ := strconv.Atoi(string(text))
	return pid
}

// isStopped reports whether Linux shows a process as suspended, as by Ctrl-Z or a debugger.
func isStopped(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Contains(strings.ToUpper(string(stat)), ") T ")
}
