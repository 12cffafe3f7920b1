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

// StartGuarded starts a process whose whole group ends with this one: a shell in
// the group watches a pipe from here, and kills the group when it closes. It
// returns a function that does the same, which must be called once.
func StartGuarded(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	shell := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0", "anole-guard")
	shell.Env = []string{}
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: cmd.Process.Pid}
	// The shell's Cmd holds the pipe open until it is waited for.
	if _, err = shell.StdinPipe(); err == nil {
		err = shell.Start()
	}
	if err != nil {
		killGroup(cmd.Process)
		_ = cmd.Wait()
		return nil, fmt.Errorf("start the guard of %s: %w", cmd.Path, err)
	}
	return func() {
		killGroup(cmd.Process)
		_ = shell.Wait() // it was in the group
	}, nil
}
