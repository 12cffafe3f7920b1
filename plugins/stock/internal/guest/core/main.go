// Guest is the core module as WebAssembly.
package main

import (
	"github.com/anole/anole/plugins/stock/internal/core"
	"github.com/anole/anole/sdk/wasm"
)

func init() { wasm.Register(core.Module()) }

func main() {}
