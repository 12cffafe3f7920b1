// Package reexec lets a program start itself again as one of its workers.
package reexec

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"

	"github.com/anole/anole/sdk/transport"
)

// marker is the first argument of a worker, and how to find one in ps.
const marker = "anole-worker"

// checksRole is set once [Is] has been called, which shows that the program can recognise that it is a worker.
var checksRole atomic.Bool

// Command returns the command that runs this program in a role.
func Command(role string) []string { return []string{self(), marker, role} }

// self returns a path to the running program.
func self() string {
	// This link still leads to the program after its file is replaced or deleted.
	const link = "/proc/self/exe"
	if runtime.GOOS == "linux" {
		_, err := os.Lstat(link)
		if err == nil {
			return link
		}
	}
	if path, err := os.Executable(); err == nil {
		return path
	}
	return os.Args[0]
}

// Is reports whether this process was started by [Command] for the role.
func Is(role string) bool {
	checksRole.Store(true)
	if !isWorker(os.Args) || os.Args[2] != role || os.Getenv(transport.Handshake.MagicCookieKey) == "" {
		return false
	}
	if runtime.GOOS == "linux" {
		// Otherwise top would call it "exe". The name is only a courtesy.
		_ = os.WriteFile("/proc/self/comm", []byte("anole-"+role), 0)
	}
	return true
}

func isWorker(args []string) bool { return len(args) >= 3 && args[1] == marker }

// Cmd prepares to run any command, whether or not it came from [Command].
func Cmd(command []string) (*exec.Cmd, error) {
	cmd := exec.Command(command[0], command[1:]...)
	if isWorker(command) && command[0] == self() {
		// A program that does not check its role would run its ordinary main in the child, and start more children.
		if !checksRole.Load() || isWorker(os.Args) {
			return nil, errors.New(
				"this program cannot serve as its own worker: call stock.Main first in main or TestMain")
		}
		cmd.Args[0] = os.Args[0]
	}
	return cmd, nil
}
