// Package plugin tells the engine which modules exist and how to run them.
package plugin

import "github.com/anole/anole/sdk"

// Module is a set of plugins, and the ways to run it. The engine tells modules
// apart by address, so do not copy or change one that is in use.
type Module struct {
	// Description is what the module says about itself, known without
	// starting it. The engine never calls the functions in it.
	Description sdk.Module
	// Wasm returns the module's WebAssembly each time a sandbox starts for it.
	// It is nil if the module has none.
	Wasm func() ([]byte, error)
	// Command is a program and its arguments that run the module as a process.
	// It is nil if the module cannot run as one.
	Command []string
	// Sandboxed says that the process runs its parsers as WebAssembly, so that it also serves the runtime "wasm".
	Sandboxed bool
	// Env names variables that the process inherits besides the usual few.
	Env []string
}
