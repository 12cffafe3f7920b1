package wasm

import (
	"encoding/binary"
	"unsafe"

	"github.com/anole/anole/sdk/wire"
)

// The host can write a request into the guest's memory and read the reply from it, which is many times faster
// than Extism's copies. These variables keep the garbage collector from both.
var shared, sharedReply []byte

//go:wasmexport anole_share
func share() int32 {
	sharedReply = nil
	shared = make([]byte, binary.LittleEndian.Uint64(input()))
	output(appendAddress(nil, shared))
	return 0
}

func serveShared(export string) {
	request := shared
	shared = nil
	sharedReply = wire.Serve(registered, export, request)
	output(binary.LittleEndian.AppendUint64(appendAddress(nil, sharedReply), uint64(len(sharedReply))))
}

func appendAddress(to, of []byte) []byte {
	return binary.LittleEndian.AppendUint64(to, uint64(uintptr(unsafe.Pointer(unsafe.SliceData(of)))))
}
