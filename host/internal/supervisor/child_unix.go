//go:build unix

package supervisor

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// killGroup kills a process that leads a group, and the group. An error means
// that they are gone already.
func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
	_ = leader.Kill()
}

// startGuarded is startTied for systems without a parent-death signal. A
// spinning guest can freeze its whole worker, so the pipe from the host is
// watched by a shell in the worker's process group.
func startGuarded(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	guard := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0", "anole-guard")
	guard.Env = []string{}
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: cmd.Process.Pid}
	if _, err = guard.StdinPipe(); err == nil {
		err = guard.Start()
	}
	if err != nil {
		killGroup(cmd.Process)
		_ = cmd.Wait()
		return nil, fmt.Errorf("start the worker's guard: %w", err)
	}
	return func() {
		killGroup(cmd.Process)
		_ = guard.Wait() // it was just killed
	}, nil
}
