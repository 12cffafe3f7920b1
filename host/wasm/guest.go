package wasm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/sys"

	"github.com/anole/anole/host/internal/logtail"
	"github.com/anole/anole/host/internal/sandbox"
)

const (
	// maxIdleMemory is the most that an instance may hold between calls. Wasm
	// memory never shrinks, so only a new instance gives it back.
	maxIdleMemory = 128 << 20
	// forwardedOutput is how much of one call's printing reaches the host's log.
	forwardedOutput = 64 << 10
	// maxCause bounds the error message of a guest, in bytes.
	maxCause = 1 << 10
)

var errNoExport = errors.New("the module has no such export")

// guest is a compiled module and its current instance, if any.
type guest struct {
	compiled *extism.CompiledPlugin
	instance *extism.Plugin
	memory   budget
	output   output
}

func open(terms sandbox.Guest) (*guest, error) {
	compiled, err := compile(terms.Wasm, terms.Cache)
	if err != nil {
		return nil, fmt.Errorf("the module is not WebAssembly that anole can run: %w", err)
	}
	extism.SetLogLevel(extism.LogLevelInfo)
	return &guest{compiled: compiled, memory: budget{limit: uint64(terms.Memory)}}, nil
}

func (g *guest) call(export string, request []byte) ([]byte, error) {
	g.output.reset()
	g.memory.exceeded = false
	reply, err := g.run(export, request)
	if errors.Is(err, errNoExport) {
		return nil, err
	}
	if err != nil || g.memory.exceeded || g.memory.used > maxIdleMemory {
		g.discard()
	}
	switch {
	case err == nil:
		return reply, nil
	case g.memory.exceeded:
		return nil, fmt.Errorf("ran out of memory at its limit of %d MiB: "+
			"raise the limit if the input is meant to be this large", g.memory.limit>>20)
	}
	return nil, errors.New(g.output.tail.Explain(err.Error()))
}

func (g *guest) run(export string, request []byte) ([]byte, error) {
	if g.instance == nil {
		if err := g.instantiate(); err != nil {
			return nil, fmt.Errorf("could not be instantiated: %w", err)
		}
	}
	if !g.instance.FunctionExists(export) {
		return nil, errNoExport
	}
	if g.instance.FunctionExists(exportShare) {
		return g.runShared(export, request)
	}
	// Extism does not notice when it has no room for the input, and would
	// write it over its own bookkeeping.
	if !g.memory.fits(uint64(len(request)), uint64(g.instance.Memory().Size())) {
		return nil, errors.New("has no room for the request")
	}
	return g.invoke(export, request)
}

// invoke makes one call through Extism.
func (g *guest) invoke(export string, input []byte) ([]byte, error) {
	code, reply, err := g.instance.Call(export, input)
	switch {
	case errors.As(err, new(*sys.ExitError)):
		return nil, fmt.Errorf("exited with status %d", code)
	case err != nil:
		return nil, summarize(err)
	case code != 0:
		return nil, fmt.Errorf("returned the code %d instead of a reply", code)
	case len(reply) == 0:
		// This is also how Extism reports an exit with status 0.
		return nil, errors.New("exited or returned without a reply")
	}
	return reply, nil
}

// summarize shortens the error of a call. That is either a trap, with a trace
// in terms of Wasm functions, or whatever the guest gave Extism as its error.
func summarize(err error) error {
	cause, _, trapped := strings.Cut(err.Error(), "\nwasm stack trace:")
	cause = cause[:min(len(cause), maxCause)]
	if trapped {
		return fmt.Errorf("crashed (%s)", strings.TrimSuffix(cause, " (recovered by wazero)"))
	}
	return errors.New(cause)
}

func (g *guest) instantiate() (err error) {
	defer func() {
		// wazero panics when a memory cannot have its initial size.
		r := recover()
		if r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	// The guest has only what this configuration grants. By default, wazero gives no files and no environment, and its
	// clocks and random numbers are fixed sequences.
	config := wazero.NewModuleConfig().WithStdout(&g.output).WithStderr(&g.output)
	ctx := experimental.WithMemoryAllocator(context.Background(), &g.memory)
	g.instance, err = g.compiled.Instance(ctx, extism.PluginInstanceConfig{ModuleConfig: config})
	if err != nil {
		return err
	}
	g.instance.SetLogger(func(_ extism.LogLevel, message string) { fmt.Fprintln(&g.output, message) })
	return nil
}

func (g *guest) discard() {
	if g.instance != nil {
		_ = g.instance.Close(context.Background()) // It has no files to flush.
		g.instance = nil
	}
	g.memory.release()
}

// output receives what a guest prints during one call.
type output struct {
	tail      logtail.Buffer
	forwarded int
}

func (o *output) reset() {
	o.tail.Reset()
	o.forwarded = 0
}

func (o *output) Write(p []byte) (int, error) {
	n := min(len(p), forwardedOutput-o.forwarded)
	if n > 0 {
		o.forwarded += n
		_, _ = os.Stderr.Write(p[:n]) // A log that cannot be written must not fail the guest.
	}
	return o.tail.Write(p)
}
