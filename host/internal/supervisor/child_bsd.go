//go:build unix && !linux

package supervisor

import "os/exec"

// startTied starts a process that dies with the host. It returns a function
// that kills the process and its descendants.
func startTied(cmd *exec.Cmd) (kill func(), err error) {
	g, err := startGuarded(cmd)
	if err != nil {
		return nil, err
	}
	return g.kill, nil
}

// resident is not measured on this system.
func (*child) resident() int64 { return 0 }
