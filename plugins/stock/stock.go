// Package stock holds the plugins that come with anole. A program hands them to
// the engine, and runs them by starting itself again as their workers:
//
//	func main() {
//		stock.Main()
//		modules := stock.Modules()
//		...
//	}
package stock

import (
	_ "embed"
	"encoding/json"

	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/host/wasm"
	"github.com/anole/anole/internal/reexec"
	"github.com/anole/anole/plugins/code"
	"github.com/anole/anole/plugins/internal/wasmfile"
	"github.com/anole/anole/plugins/onnx"
	"github.com/anole/anole/plugins/openai"
	"github.com/anole/anole/plugins/pdf"
	"github.com/anole/anole/plugins/remote"
	"github.com/anole/anole/plugins/stock/internal/core"
	"github.com/anole/anole/plugins/stock/internal/formats"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/process"
)

//go:generate go run ./internal/generate

//go:embed core.wasm.zst
var coreWasm []byte

//go:embed formats.wasm.zst
var formatsWasm []byte

//go:embed convert.wasm.zst
var convertWasm []byte

//go:embed convert.json
var convertDescription []byte

//go:embed mail.wasm.zst
var mailWasm []byte

//go:embed mail.json
var mailDescription []byte

// rustModules run only as Wasm. The generator saves their descriptions, so that listing them starts nothing.
var rustModules = []struct{ description, wasm []byte }{
	{convertDescription, convertWasm},
	{mailDescription, mailWasm},
}

// goModules lists the stock modules in Go. Each can run as a process, whose role is the name of the module.
var goModules = []struct {
	name      string
	module    func() sdk.Module
	wasm      func() ([]byte, error)
	env       []string
	sandboxed bool
}{
	{name: "core", module: core.Module, wasm: func() ([]byte, error) { return wasmfile.Unpack(coreWasm) }},
	{name: "formats", module: formats.Module, wasm: func() ([]byte, error) { return wasmfile.Unpack(formatsWasm) }},
	{name: "code", module: code.Module, sandboxed: true},
	{name: "pdf", module: pdf.Module},
	{name: "ocr", module: pdf.OCRModule, env: []string{"TESSDATA_PREFIX"}},
	{name: "onnx", module: onnx.Module},
	{name: "openai", module: openai.Module, env: openai.Env()},
	{name: "remote", module: remote.Module, env: remote.Env()},
}

// Main must be the first call in main, and in the TestMain of tests that use
// the engine. If this process was started as a worker, Main serves and exits.
// Otherwise it returns at once.
func Main() {
	wasm.Main()
	for _, m := range goModules {
		if reexec.Is(m.name) {
			process.Serve(m.module())
		}
	}
}

// Modules returns the stock modules. It starts and unpacks nothing.
func Modules() []plugin.Module {
	list := make([]plugin.Module, len(goModules))
	for i, m := range goModules {
		list[i] = plugin.Module{
			Description: m.module(),
			Wasm:        m.wasm,
			Command:     reexec.Command(m.name),
			Env:         m.env,
			Sandboxed:   m.sandboxed,
		}
	}
	for _, m := range rustModules {
		module := plugin.Module{Wasm: func() ([]byte, error) { return wasmfile.Unpack(m.wasm) }}
		if err := json.Unmarshal(m.description, &module.Description); err != nil {
			panic("the description of a stock module is damaged; run go generate ./plugins/stock: " + err.Error())
		}
		list = append(list, module)
	}
	return list
}
