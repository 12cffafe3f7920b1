package wasm

import (
	"encoding/binary"
	"unsafe"

	"github.com/anole/anole/sdk/wire"
)

// The host can write a request into the guest's memory and read the reply from it, which is many times faster
// than Extism's copies. These variables keep both buffers alive while the host uses them.
var sharedRequest, sharedReply []byte

// share allocates a buffer for the next request, and returns its address to the host.
//
//go:wasmexport anole_share
func share() int32 {
	sharedReply = nil
	sharedRequest = make([]byte, binary.LittleEndian.Uint64(input()))
	output(addressOf(sharedRequest))
	return 0
}

// serveShared answers the request in that buffer, and returns the address and the length of the reply.
func serveShared(export string) {
	request := sharedRequest
	sharedRequest = nil
	sharedReply = wire.Serve(registered, export, request)
	address := addressOf(sharedReply)
	output(binary.LittleEndian.AppendUint64(address, uint64(len(sharedReply))))
}

// addressOf returns where a buffer lies in the guest's memory, as eight bytes.
func addressOf(buffer []byte) []byte {
	address := uintptr(unsafe.Pointer(unsafe.SliceData(buffer)))
	return binary.LittleEndian.AppendUint64(nil, uint64(address))
}
