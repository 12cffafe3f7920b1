package wasm

import "github.com/anole/anole/sdk/wire"

//go:wasmexport describe
func describe() int32 { return serve(wire.ExportDescribe) }

//go:wasmexport prepare
func prepare() int32 { return serve(wire.ExportPrepare) }

//go:wasmexport load
func load() int32 { return serve(wire.ExportLoad) }

//go:wasmexport chunk
func chunk() int32 { return serve(wire.ExportChunk) }

//go:wasmexport embed
func embed() int32 { return serve(wire.ExportEmbed) }

//go:wasmexport rerank
func rerank() int32 { return serve(wire.ExportRerank) }

//go:wasmexport caption
func caption() int32 { return serve(wire.ExportCaption) }

//go:wasmexport list
func list() int32 { return serve(wire.ExportList) }

//go:wasmexport read
func read() int32 { return serve(wire.ExportRead) }

//go:wasmexport transform
func transform() int32 { return serve(wire.ExportTransform) }

//go:wasmexport expand
func expand() int32 { return serve(wire.ExportExpand) }

func serve(export string) int32 {
	if registered == nil {
		errorSet(store([]byte("no module is registered: call wasm.Register from init, because main never runs")))
		return 1
	}
	if sharedRequest != nil {
		serveShared(export)
		return 0
	}
	output(wire.Serve(registered, export, input()))
	return 0
}
