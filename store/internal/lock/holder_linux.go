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
	var stat unix.Stat_t
	table, err := os.ReadFile("/proc/locks")
	if err != nil || unix.Stat(path, &stat) != nil {
		return nil
	}
	id := fmt.Sprintf("%02x:%02x:%d", unix.Major(stat.Dev), unix.Minor(stat.Dev), stat.Ino)
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); len(fields) > 5 && fields[5] == id {
			if pid, _ := strconv.Atoi(fields[4]); pid > 0 {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}
