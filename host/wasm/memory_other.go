//go:build !unix

package wasm

func reserve(uint64) region { return new(heapRegion) }
