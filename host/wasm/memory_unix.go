//go:build unix

package wasm

import "golang.org/x/sys/unix"

// reserve sets address space aside, so that a memory grows without being
// copied, costs only the pages that the guest touches, and is returned at once.
func reserve(size uint64) region {
	data, err := unix.Mmap(-1, 0, int(size), unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return new(heapRegion)
	}
	return mappedRegion(data)
}

type mappedRegion []byte

func (r mappedRegion) grow(size uint64) []byte {
	if size > uint64(len(r)) || size > 0 && unix.Mprotect(r[:size], unix.PROT_READ|unix.PROT_WRITE) != nil {
		return nil
	}
	return r[:size:size]
}

// free ignores the error, because Munmap fails only for a slice that Mmap did not return.
func (r mappedRegion) free() { _ = unix.Munmap(r) }
