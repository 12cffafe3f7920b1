// Package wasm makes an [sdk.Module] a sandboxed WebAssembly plugin:
//
//	func init() { wasm.Register(module) }
//	func main() {}
//
// Build it with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o plugin.wasm
//
// The package also compiles natively, where it exports nothing, so the
// plugin's own tests run as usual.
package wasm

import "github.com/anole/anole/sdk"

var registered *sdk.Module

// Register sets the module that this guest serves. Call it once, from init:
// a guest's main never runs.
func Register(m sdk.Module) {
	if registered != nil {
		panic("wasm.Register was called twice: put every plugin in one sdk.Module")
	}
	registered = &m
}
