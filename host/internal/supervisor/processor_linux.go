package supervisor

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// processorTime returns the time that the process has run for, or zero if it is gone.
func (c *child) processorTime() time.Duration {
	stat, err := os.ReadFile("/proc/" + c.ID() + "/stat")
	if err != nil {
		return 0
	}
	// The program's name comes first, in brackets, and may hold spaces.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	const userField, systemField, unit = 11, 12, 10 * time.Millisecond
	if len(fields) <= systemField {
		return 0
	}
	user, _ := strconv.Atoi(fields[userField])
	system, _ := strconv.Atoi(fields[systemField])
	return time.Duration(user+system) * unit
}
