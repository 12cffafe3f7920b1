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
	"runtime/debug"
)

const (
	magic      = "anoleseg"
	headerSize = len(magic) + 4
	footerSize = 16
	// alignment starts each section on a cache line, so that no load of a vector kernel straddles two.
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

// ErrPanic marks a panic that [Guard] caught. Bad bytes can cause one, but so
// can a bug, and only [File.Verify] can tell which it was.
var ErrPanic = errors.New("internal error in the index")

// Guard runs read, and turns a panic into an error, so that inner loops need no
// error paths. A panic with an error from [Damaged] gives that error. Any other,
// such as an index out of range or a fault on a file that shrank under its map,
// gives [ErrPanic]. It covers only the calling goroutine.
func Guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		value := recover()
		if value == nil {
			return
		}
		err, _ = value.(error)
		if !errors.Is(err, ErrDamaged) {
			err = fmt.Errorf("%w: %v", ErrPanic, value)
		}
	}()
	return read()
}
