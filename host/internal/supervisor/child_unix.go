//go:build unix

package supervisor

import (
	"fmt"
	"io"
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

// guard stands in for the parent-death signal where there is none. A spinning
// guest can freeze its whole worker, so a shell in the worker's process group
// watches a pipe from the host, and kills the group when it closes.
type guard struct {
	worker   *os.Process
	shell    *exec.Cmd
	lifeline io.Closer
}

func startGuarded(cmd *exec.Cmd) (*guard, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	shell := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0", "anole-guard")
	shell.Env = []string{}
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: cmd.Process.Pid}
	lifeline, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		killGroup(cmd.Process)
		_ = cmd.Wait()
		return nil, fmt.Errorf("start the worker's guard: %w", err)
	}
	return &guard{cmd.Process, shell, lifeline}, nil
}

func (g *guard) kill() {
	killGroup(g.worker)
	_ = g.shell.Wait() // it was in the group
}
