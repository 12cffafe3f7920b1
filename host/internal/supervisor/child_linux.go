package supervisor

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// startTied starts a process that dies with the host, even if it is too busy
// to notice. It returns a function that kills the process and its descendants.
func startTied(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { killGroup(cmd.Process) }, nil
}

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
