//go:build unix && !linux

package procgroup

import "os/exec"

// Start is [StartGuarded], since there is no parent-death signal here.
func Start(cmd *exec.Cmd) (kill func(), err error) { return StartGuarded(cmd) }
