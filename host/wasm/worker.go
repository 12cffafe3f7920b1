// Package wasm is the sandbox worker: a process that runs one WebAssembly module on Extism, and answers for it as a
// native plugin would. Begin with [Main], and then guest.go.
//
// The guest gets bytes and nothing else: no files, network, environment or real clock. It has no deadline here, because
// wazero's interruption triples a guest's time. The host kills the worker instead.
package wasm

import (
	"errors"
	"runtime/debug"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/anole/anole/host/internal/sandbox"
	"github.com/anole/anole/internal/reexec"
	"github.com/anole/anole/sdk/transport"
	"github.com/anole/anole/sdk/wire"
)

// Main serves and exits if the engine started this process as a sandbox, and
// otherwise returns at once. stock.Main calls it; a program that runs Wasm
// plugins without the stock ones calls it first in its own main.
func Main() {
	if reexec.Is(sandbox.Role) {
		transport.Serve(append([]string{sandbox.ExportOpen}, wire.Exports...), new(worker).handle)
	}
}

type worker struct {
	mu    sync.Mutex // An instance takes one call at a time.
	guest *guest
}

func (w *worker) handle(export string, request []byte) ([]byte, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	reply, err := w.call(export, request)
	if export == sandbox.ExportOpen {
		// An idle process would otherwise hold the compiler's garbage for minutes. The delay spares a short command the
		// work, since its worker has ended by then.
		time.AfterFunc(time.Second, debug.FreeOSMemory)
	}
	switch {
	case errors.Is(err, errNoExport):
		return nil, status.Error(codes.Unimplemented, err.Error())
	case err != nil:
		return nil, status.Error(codes.Aborted, err.Error())
	}
	return reply, nil
}

func (w *worker) call(export string, request []byte) ([]byte, error) {
	if export == sandbox.ExportOpen {
		terms, err := sandbox.Decode(request)
		if err == nil {
			w.guest, err = open(terms)
		}
		return nil, err
	}
	if w.guest == nil {
		return nil, errors.New("the sandbox has no module")
	}
	return w.guest.call(export, request)
}
