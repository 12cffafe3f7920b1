package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/anole/anole/host/internal/procgroup"
)

// child is a worker's process, and go-plugin's runner for it. go-plugin's own
// runner would hand the process the host's standard input, which may be the
// MCP stream, and let it outlive the host.
type child struct {
	lifetime context.Context // the process is killed when this ends
	cmd      *exec.Cmd
	onExit   func(cause error)
	output   *output
	stdout   *handshake

	kill   context.CancelFunc
	exited chan struct{}
}

func newChild(lifetime context.Context, cmd *exec.Cmd, out *output, onExit func(error)) *child {
	c := &child{cmd: cmd, onExit: onExit, output: out, exited: make(chan struct{})}
	c.lifetime, c.kill = context.WithCancel(lifetime)
	c.stdout = newHandshake(c.output)
	cmd.Stdout = c.stdout
	cmd.Stderr = c.output
	cmd.WaitDelay = 200 * time.Millisecond // A grandchild may hold the pipes open after the child has gone.
	return c
}

func (c *child) Start(context.Context) error {
	started := make(chan error)
	go func() {
		// Linux signals a child when the thread that started it ends, so hold on to this thread while the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(c.exited)
		defer c.stdout.close()

		// Nothing is written to this pipe. The child exits when it is closed.
		_, err := c.cmd.StdinPipe()
		var killGroup func()
		if err == nil {
			killGroup, err = procgroup.Start(c.cmd)
		}
		started <- err
		if err != nil {
			return
		}
		stop := context.AfterFunc(c.lifetime, killGroup)
		_ = c.cmd.Wait() // ProcessState has the same information.
		// Descendants may have outlived the child.
		if stop() {
			killGroup()
		}
		c.onExit(errors.New(c.output.tail.Explain(fmt.Sprintf("crashed (%v)", c.cmd.ProcessState))))
	}()
	return <-started
}

// close kills the process, if it was started, and waits until it is gone.
func (c *child) close() {
	c.kill()
	if c.cmd.Process != nil {
		<-c.exited
	}
}

// explainStart replaces go-plugin's account of a failed handshake, which
// guesses at causes, with what the process did and printed.
func (c *child) explainStart(err error) error {
	if c.cmd.Process == nil {
		return err
	}
	c.close()
	cause, _, _ := strings.Cut(err.Error(), "\n")
	if !c.stdout.seen {
		cause = fmt.Sprintf("%s ended (%v) without go-plugin's handshake line, which is due within %v",
			c.Name(), c.cmd.ProcessState, startTimeout)
	}
	return errors.New(c.output.tail.Explain(cause))
}

func (c *child) Wait(context.Context) error {
	<-c.exited
	return nil
}

func (c *child) Kill(context.Context) error {
	c.kill()
	return nil
}

func (c *child) Name() string                  { return c.cmd.Args[0] }
func (c *child) ID() string                    { return strconv.Itoa(c.cmd.Process.Pid) }
func (c *child) Stdout() io.ReadCloser         { return c.stdout.reader }
func (*child) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (*child) Diagnose(context.Context) string { return "" }

func (*child) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (*child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
