//go:build unix

package procgroup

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

// StartGuarded starts a process whose whole group ends when this process does. A shell in the group watches a pipe from
// this process, and kills the group when the pipe closes. The returned function kills the group too, and must be called
// once.
func StartGuarded(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	shell := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0", "anole-guard")
	shell.Env = []string{}
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: cmd.Process.Pid}
	// The shell's Cmd holds the pipe open until it is waited for.
	_, err = shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		killGroup(cmd.Process)
		_ = cmd.Wait()
		return nil, fmt.Errorf("start the guard of %s: %w", cmd.Path, err)
	}
	return func() {
		killGroup(cmd.Process)
		_ = shell.Wait() // The shell was in the group, so it has been killed too.
	}, nil
}
