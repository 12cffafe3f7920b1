// Package container reads and writes a file of named sections, and knows
// nothing of what they hold.
//
//	header    magic (8 bytes), version (u32)
//	sections  each aligned to 64 bytes
//	table     JSON: each section's place, and the caller's manifest
//	footer    offset of the table (u64), CRC-32C of the table (u32),
//	          CRC-32C of everything before this last field (u32)
//
// Numbers are little-endian.
package container

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"runtime"
	"runtime/debug"
)

const (
	magic      = "anoleseg"
	headerSize = len(magic) + 4
	footerSize = 16
	// alignment is a cache line, which vector kernels like.
	alignment = 64
	// maxTable keeps a damaged footer from causing a huge read.
	maxTable = 1 << 20
)

type table struct {
	Sections map[string]extent `json:"sections"`
	Manifest json.RawMessage   `json:"manifest"`
}

type extent struct {
	Offset int64 `json:"offset"`
	Size   int64 `json:"size"`
}

func checksum(sum uint32, data []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), data)
}

// ErrDamaged marks an error that is the fault of a file's content.
var ErrDamaged = errors.New("damaged index segment")

// Damaged returns an error that wraps [ErrDamaged].
func Damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// Guard runs read, and turns what bad bytes can cause into [ErrDamaged]: an
// index out of range, a fault on a file that shrank under its map, or a panic
// with an error from [Damaged]. Inner loops thus need no error paths. It covers
// only the calling goroutine.
func Guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch r := recover().(type) {
		case nil:
		case runtime.Error:
			err = Damaged("%v", r)
		case error:
			if !errors.Is(r, ErrDamaged) {
				panic(r)
			}
			err = r
		default:
			panic(r)
		}
	}()
	return read()
}
