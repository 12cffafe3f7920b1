// Guest is the formats module as WebAssembly.
package main

import (
	"github.com/anole/anole/plugins/stock/internal/formats"
	"github.com/anole/anole/sdk/wasm"
)

func init() { wasm.Register(formats.Module()) }

func main() {}
