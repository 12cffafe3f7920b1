//go:build unix && !linux

package supervisor

import "os/exec"

func startTied(cmd *exec.Cmd) (kill func(), err error) { return startGuarded(cmd) }

// resident is not measured on this system.
func (*child) resident() int64 { return 0 }
