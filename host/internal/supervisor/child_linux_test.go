package supervisor

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func proc(pid int, file string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	return string(data)
}

// gone counts a zombie as gone, since a container may have nobody to reap it.
func gone(pid int) bool {
	stat := proc(pid, "stat")
	return stat == "" || strings.Contains(stat, ") Z ")
}

// The host's file is deleted before it starts its workers, as go run does.
func TestSpinningWorkersDieWithTheHost(t *testing.T) {
	needGuest(t)
	program := filepath.Join(filepath.Dir(nativePath), "deleted")
	temp, err := os.MkdirTemp("", "") // t.TempDir is too long for a socket
	if err := errors.Join(err, os.Link(nativePath, program)); err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(temp)

	log := new(logBuffer)
	host := exec.Command(program, "host", guestPath)
	host.Env = append(os.Environ(), "TMPDIR="+temp)
	host.Stdout = log
	host.Stderr = log
	stdin, err := host.StdinPipe()
	if err := errors.Join(err, host.Start()); err != nil {
		t.Fatal(err)
	}
	kill := func() {
		_ = host.Process.Kill()
		_ = host.Wait()
	}
	defer kill()
	if err := os.Remove(program); err != nil {
		t.Fatal(err)
	}
	if _, err := io.WriteString(stdin, "loop\n"); err != nil {
		t.Fatal(err)
	}
	log.await(t, "looping", 2)

	workers := log.pids()
	if len(workers) != 2 {
		t.Fatalf("want two workers:\n%s", log)
	}
	for _, pid := range workers {
		commandLine := proc(pid, "cmdline")
		name := proc(pid, "comm")
		if !strings.HasPrefix(commandLine, program+"\x00anole-worker") || !strings.HasPrefix(name, "anole-") {
			t.Errorf("ps shows a worker as %q and %q", commandLine, name)
		}
		theirs, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/0", pid))
		if hosts, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/0", host.Process.Pid)); theirs == hosts {
			t.Errorf("a worker shares the host's standard input, %s", hosts)
		}
	}
	kill()
	if !eventually(2*time.Second, func() bool { return gone(workers[0]) && gone(workers[1]) }) {
		t.Errorf("of the workers %v, one outlived the host", workers)
	}
	if litter, _ := os.ReadDir(temp); len(litter) > 0 {
		t.Errorf("left behind: %v", litter)
	}
}

func TestCloseLeavesNoProcess(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		r.expect("fine", "fine")
		r.Close()
		if pid := r.log.pids()[0]; proc(pid, "stat") != "" {
			t.Errorf("worker %d is still there", pid)
		}
	})
}

func TestLongTemporaryFolder(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("x", 120))
	if err := os.Mkdir(long, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", long)
	newRig(t, true).expect("fine", "fine")
}
