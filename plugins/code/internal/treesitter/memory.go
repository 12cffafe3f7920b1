package treesitter

import "github.com/tetratelabs/wazero/experimental"

// memory is an instance's linear memory. wazero's own grows in small steps, whose discarded copies
// come to several times the limit before they are collected.
type memory struct {
	data  []byte
	limit uint64
}

var allocator = experimental.MemoryAllocatorFunc(func(_, limit uint64) experimental.LinearMemory {
	return &memory{limit: limit}
})

// Reallocate implements [experimental.LinearMemory]. wazero never asks for more than the limit.
func (m *memory) Reallocate(size uint64) []byte {
	const growth = 3
	if size > uint64(cap(m.data)) {
		m.data = append(make([]byte, 0, min(growth*size, m.limit)), m.data...)
	}
	m.data = m.data[:size]
	return m.data
}

// Free implements [experimental.LinearMemory], and leaves the work to the garbage collector.
func (*memory) Free() {}
