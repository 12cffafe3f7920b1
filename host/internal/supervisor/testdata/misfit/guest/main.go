// Guest is the misfit as WebAssembly.
package main

import (
	"github.com/anole/anole/host/internal/supervisor/testdata/misfit"
	"github.com/anole/anole/sdk/wasm"
)

func init() { wasm.Register(misfit.Module()) }

func main() {}
