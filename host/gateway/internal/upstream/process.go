package upstream

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"github.com/anole/anole/host/gateway/internal/servers"
	"github.com/anole/anole/host/internal/logtail"
	"github.com/anole/anole/host/internal/procgroup"
)

const (
	maxMessage = 64 << 20
	// grace is how long a server gets to save its state after its input ends, and again after SIGTERM.
	grace = 500 * time.Millisecond
)

// inherited are the variables without which npx and uvx do not work. The user's keys are not among them.
var inherited = strings.Fields(`HOME USER LOGNAME PATH SHELL TERM TMPDIR LANG LC_ALL LC_CTYPE TZ
	HTTP_PROXY HTTPS_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA
	PROGRAMFILES PROGRAMFILES(X86) PROGRAMDATA PROCESSOR_ARCHITECTURE`)

// program looks for a server's command in the PATH that the server is given, if it has one of its own.
func program(spec servers.Spec) string {
	if filepath.Base(spec.Command) != spec.Command {
		return spec.Command
	}
	for name, value := range spec.Env {
		// Windows itself spells it "Path".
		isPath := name == "PATH" || runtime.GOOS == "windows" && strings.EqualFold(name, "PATH")
		if !isPath {
			continue
		}
		for _, dir := range filepath.SplitList(value) {
			found, err := exec.LookPath(filepath.Join(dir, spec.Command))
			if err == nil && filepath.IsAbs(found) {
				return found
			}
		}
	}
	return spec.Command
}

func command(spec servers.Spec) *exec.Cmd {
	cmd := exec.Command(program(spec), spec.Args...)
	cmd.Dir = spec.Dir
	cmd.WaitDelay = 200 * time.Millisecond // A grandchild may hold stderr open after the server has exited.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(inherited, strings.ToUpper(name))
	})
	cmd.Env = append(cmd.Env, spec.Chain)
	for name, value := range spec.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// spawn starts the server's process. The connection ends when the process exits, and the other way round.
func (c *connection) spawn() (*transport.Stdio, error) {
	cmd := command(c.spec)
	if cmd.Dir != "" {
		if _, err := os.Stat(cmd.Dir); err != nil {
			return nil, fmt.Errorf("its cwd: %w", err)
		}
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// StdoutPipe would close at the exit, and lose a last reply.
	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c.stderr = new(logtail.Buffer)
	cmd.Stdout = childStdout
	cmd.Stderr = c.stderr
	kill, err := procgroup.StartGuarded(cmd)
	_ = childStdout.Close()
	if err != nil {
		_ = stdout.Close()
		return nil, err
	}
	exited := make(chan struct{})
	c.tasks.Go(func() {
		_ = cmd.Wait() // ProcessState has the same information.
		c.end(errors.New(c.stderr.Explain(fmt.Sprintf("it ended (%v)", cmd.ProcessState))))
		close(exited)
	})
	c.tasks.Go(func() {
		<-c.lifetime.Done()
		_ = stdin.Close()
		if !closesWithin(grace, exited) && cmd.Process.Signal(syscall.SIGTERM) == nil {
			closesWithin(grace, exited)
		}
		kill()
		time.AfterFunc(grace, func() { _ = stdout.Close() })
	})
	return transport.NewIO(&lineLimiter{r: stdout, end: c.end}, unsentMarker{stdin}, nil), nil
}

// closesWithin waits up to a time for a channel to be closed, and reports whether it was.
func closesWithin(d time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(d):
		return false
	}
}

// An unsentMarker wraps a failed write in errUnsent, since the server has not seen the end of that request.
type unsentMarker struct{ io.WriteCloser }

func (u unsentMarker) Write(p []byte) (int, error) {
	n, err := u.WriteCloser.Write(p)
	if err != nil {
		err = fmt.Errorf("%w: %w", errUnsent, err)
	}
	return n, err
}

// A lineLimiter ends the connection if a line is longer than maxMessage, before it takes the gateway's memory.
type lineLimiter struct {
	r      io.Reader
	end    context.CancelCauseFunc
	length int
}

func (l *lineLimiter) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	lastBreak := bytes.LastIndexByte(p[:n], '\n')
	if lastBreak >= 0 {
		l.length = n - lastBreak
		return n, err
	}
	l.length += n
	if l.length > maxMessage {
		l.end(fmt.Errorf("it sent a message of over %d MB", maxMessage>>20))
		return 0, os.ErrClosed
	}
	return n, err
}
