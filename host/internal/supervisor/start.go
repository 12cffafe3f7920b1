package supervisor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/anole/anole/host/internal/sandbox"
	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/internal/reexec"
	"github.com/anole/anole/sdk/transport"
	"github.com/anole/anole/sdk/wire"
)

// run starts the worker, and returns when its process is gone.
func (w *worker) run(sandboxCommand []string) {
	began := time.Now()
	if err := w.start(sandboxCommand); err != nil {
		w.startErr = fmt.Errorf("could not start: %w", err)
		w.stop(w.startErr)
	} else {
		w.log.Debug("worker started", "pid", w.child.ID(), "took", time.Since(began))
	}
	close(w.ready)

	<-w.lifetime.Done()
	if w.conn != nil {
		_ = w.conn.Close() // Nothing is left to send.
	}
	if w.child != nil {
		w.child.close()
	}
	w.log.Debug("worker stopped", slog.Any("cause", context.Cause(w.lifetime)))
}

func (w *worker) start(sandboxCommand []string) error {
	var err error
	if w.process {
		err = w.startProcess()
	} else {
		err = w.startSandbox(sandboxCommand)
	}
	if err != nil {
		return err
	}
	// The contract's version is checked before the module sees any input.
	request, err := wire.Request(wire.Header{})
	if err != nil {
		return err
	}
	reply, err := w.invoke(call{wire.ExportDescribe, request, timeout{length: startTimeout}}, nil)
	if err != nil {
		return err
	}
	if err := checkHeaderSize(request, reply); err != nil {
		return malformed(err)
	}
	w.description, err = wire.Description(reply)
	if err != nil {
		return err
	}
	if err := checkDescription(&w.description); err != nil {
		return fmt.Errorf("its description breaks the contract: %w", err)
	}
	return nil
}

func (w *worker) startProcess() error {
	if len(w.module.Command) == 0 {
		return errors.New("its module cannot run as a process: run it as Wasm")
	}
	if w.verify != nil {
		if err := w.verify(); err != nil {
			return err
		}
	}
	return w.connect(w.module.Command)
}

func (w *worker) startSandbox(command []string) error {
	if w.module.Wasm == nil {
		return errors.New("its module has no Wasm: run it as a process")
	}
	// The module is unpacked while the process starts.
	request := sync.OnceValues(func() ([]byte, error) {
		wasm, err := w.module.Wasm()
		if err != nil {
			return nil, fmt.Errorf("read its Wasm: %w", err)
		}
		cache, err := cachedir.Path("wasm")
		if err != nil {
			w.log.Debug("compiling without a cache", "cause", err)
		}
		return sandbox.Guest{Memory: w.memory, Cache: cache, Wasm: wasm}.Encode(), nil
	})
	go request() //nolint:errcheck // the second call returns the same error

	// The worker ignores the last argument, which only shows the module's name in ps.
	if err := w.connect(append(slices.Clip(command), w.module.Description.Name)); err != nil {
		return err
	}
	open, err := request()
	if err == nil {
		_, err = w.invoke(call{sandbox.ExportOpen, open, timeout{length: compileTimeout}}, nil)
	}
	return err
}

// connect starts the process and completes go-plugin's handshake with it.
func (w *worker) connect(command []string) error {
	cmd, err := reexec.Cmd(command)
	if err != nil {
		return err
	}
	w.child = newChild(w.lifetime, cmd, &output{log: w.log, copy: w.output}, w.stop)

	// The socket is needed only to make one connection. If it is removed right afterwards, and not when the worker
	// ends, a host that is killed leaves nothing behind.
	var socketDir string
	defer func() { _ = os.RemoveAll(socketDir) }()

	client, err := goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  transport.Handshake,
		Plugins:          goplugin.PluginSet{},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		RunnerFunc: func(_ hclog.Logger, handshake *exec.Cmd, dir string) (runner.Runner, error) {
			socketDir = dir
			cmd.Env = append(environment(os.Environ(), w.process, w.module.Env), handshake.Env...)
			return w.child, nil
		},
		SkipHostEnv:      true,
		StartTimeout:     startTimeout,
		UnixSocketConfig: &goplugin.UnixSocketConfig{TempDir: socketParent()},
		AutoMTLS:         runtime.GOOS == "windows", // There the socket is a loopback port, open to any user.
		Logger:           hclog.NewNullLogger(),
		SyncStdout:       w.child.output,
		SyncStderr:       w.child.output,
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithIdleTimeout(0),
			grpc.WithStaticStreamWindowSize(transport.Window),
			grpc.WithStaticConnWindowSize(transport.Window),
		},
	}).Client()
	if err != nil {
		return w.child.explainStart(err)
	}
	w.conn = client.(*goplugin.GRPCClient).Conn
	return nil
}

// socketParent returns a temporary folder for the worker's socket, whose whole path may have only about 100 bytes.
func socketParent() string {
	const longestParent = 60
	dir := os.TempDir()
	_, err := os.Stat(dir)
	if runtime.GOOS != "windows" && (err != nil || len(dir) > longestParent) {
		return "/tmp"
	}
	return dir
}
