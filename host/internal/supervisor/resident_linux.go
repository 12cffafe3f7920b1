package supervisor

import (
	"fmt"
	"os"
)

// resident returns the memory that the process holds, or zero if it is gone.
// Mapped files do not count: the system can take those back.
func (c *child) resident() int64 {
	statm, err := os.ReadFile("/proc/" + c.ID() + "/statm")
	if err != nil {
		return 0
	}
	var size, resident, shared int64
	if _, err := fmt.Sscan(string(statm), &size, &resident, &shared); err != nil {
		return 0
	}
	return (resident - shared) * int64(os.Getpagesize())
}
