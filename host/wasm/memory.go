package wasm

import "github.com/tetratelabs/wazero/experimental"

// budget allocates the memories of one instance, the guest's and Extism's,
// within one limit. wazero's own limit would apply to each, and would not tell
// that it was the reason for a crash.
type budget struct {
	limit, used uint64
	exceeded    bool
	memories    []*memory
}

// Allocate implements [experimental.MemoryAllocator].
func (b *budget) Allocate(_, maximum uint64) experimental.LinearMemory {
	m := &memory{budget: b, region: reserve(min(maximum, b.limit))}
	b.memories = append(b.memories, m)
	return m
}

// fits reports whether a memory of size have can be grown to hold size bytes.
func (b *budget) fits(size, have uint64) bool {
	const slack = 128 << 10 // Extism's bookkeeping, and rounding up to a page
	if b.used-have+size+slack > b.limit {
		b.exceeded = true
	}
	return !b.exceeded
}

// guestMemory returns the guest's own memory as it is now. Extism has no accessor for it, but always allocates its own
// memory first, so the guest's is the last.
func (b *budget) guestMemory() []byte { return b.memories[len(b.memories)-1].data }

// release frees every memory. No instance may be using them.
func (b *budget) release() {
	for _, m := range b.memories {
		m.region.free()
	}
	b.memories = nil
	b.used = 0
}

type memory struct {
	budget *budget
	region region
	data   []byte
}

func (m *memory) Reallocate(size uint64) []byte {
	used := m.budget.used - uint64(len(m.data)) + size
	var data []byte
	if used <= m.budget.limit {
		data = m.region.grow(size)
	}
	if data == nil {
		m.budget.exceeded = true
		return nil
	}
	m.budget.used = used
	m.data = data
	return data
}

// Free leaves the work to [budget.release]: wazero calls it when a guest
// exits, while that guest's code is still on the stack.
func (*memory) Free() {}

// region is the storage of one linear memory.
type region interface {
	// grow returns the first size bytes, or nil if they cannot be had.
	grow(size uint64) []byte
	free()
}

// heapRegion is for systems on which address space cannot be reserved.
type heapRegion struct{ data []byte }

func (r *heapRegion) grow(size uint64) []byte {
	r.data = append(r.data, make([]byte, size-uint64(len(r.data)))...)
	return r.data
}

func (r *heapRegion) free() { r.data = nil }
