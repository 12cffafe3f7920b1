package lock

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// lockers returns the processes that have a lock on a file.
func lockers(path string) (pids []int) {
	table, err := os.ReadFile("/proc/locks")
	if err != nil {
		return nil
	}
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return nil
	}

	// A line reads "1: FLOCK ADVISORY WRITE 4242 08:01:131 0 EOF", with the process and then the file.
	const pidField, fileField = 4, 5
	id := fmt.Sprintf("%02x:%02x:%d", unix.Major(stat.Dev), unix.Minor(stat.Dev), stat.Ino)
	for line := range strings.Lines(string(table)) {
		fields := strings.Fields(line)
		if len(fields) <= fileField || fields[fileField] != id {
			continue
		}
		pid, _ := strconv.Atoi(fields[pidField])
		if pid > 0 {
			pids = append(pids, pid)
		}
	}
	return pids
}
