package wasm

import "encoding/binary"

// Extism keeps input and output in a memory of its own, which a guest reaches
// only through these calls.

//go:wasmimport extism:host/env input_length
func inputLength() uint64

//go:wasmimport extism:host/env input_load_u64
func inputLoadU64(offset uint64) uint64

//go:wasmimport extism:host/env input_load_u8
func inputLoadU8(offset uint64) uint32

//go:wasmimport extism:host/env alloc
func alloc(size uint64) uint64

//go:wasmimport extism:host/env store_u64
func storeU64(offset, value uint64)

//go:wasmimport extism:host/env store_u8
func storeU8(offset uint64, value uint32)

//go:wasmimport extism:host/env output_set
func outputSet(offset, size uint64)

//go:wasmimport extism:host/env error_set
func errorSet(offset uint64)

// input copies the request out of Extism's memory.
func input() []byte {
	b := make([]byte, inputLength())
	if len(b) < 8 {
		for i := range b {
			b[i] = byte(inputLoadU8(uint64(i)))
		}
		return b
	}
	// A one-byte call costs far more than an eight-byte one, so the last word
	// overlaps the one before it.
	for i := 0; i < len(b); i += 8 {
		at := min(i, len(b)-8)
		binary.LittleEndian.PutUint64(b[at:], inputLoadU64(uint64(at)))
	}
	return b
}

func output(b []byte) { outputSet(store(b), uint64(len(b))) }

// store copies b into Extism's memory and returns its offset there.
func store(b []byte) uint64 {
	offset := alloc(uint64(len(b)))
	if offset == 0 {
		panic("out of memory for the reply")
	}
	if len(b) < 8 {
		for i, c := range b {
			storeU8(offset+uint64(i), uint32(c))
		}
		return offset
	}
	for i := 0; i < len(b); i += 8 {
		at := min(i, len(b)-8)
		storeU64(offset+uint64(at), binary.LittleEndian.Uint64(b[at:]))
	}
	return offset
}
