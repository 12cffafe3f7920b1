package procgroup

import (
	"os/exec"
	"syscall"
)

// Start starts a process that dies with the calling thread, even if it is too busy
// to notice. It returns a function that kills the process and its descendants.
func Start(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { killGroup(cmd.Process) }, nil
}
