package treesitter

import (
	"strings"
	"testing"

	"github.com/tetratelabs/wazero/experimental"
)

// smallMemory refuses to grow by more than a few megabytes.
type smallMemory struct{ memory }

func (m *smallMemory) Reallocate(size uint64) []byte {
	if m.data == nil {
		m.limit = size + 4<<20
	}
	if size > m.limit {
		return nil
	}
	return m.memory.Reallocate(size)
}

func TestRunningOutOfMemoryFailsOnlyThatText(t *testing.T) {
	usual := allocator
	t.Cleanup(func() { allocator = usual })
	allocator = func(_, _ uint64) experimental.LinearMemory { return new(smallMemory) }

	query := &Query{Grammar: "go", Source: "(package_identifier) @name", MaxDepth: 4}
	_, err := query.Run("package a\nvar a = f(" + strings.Repeat("1,", 100_000) + ")")
	if err == nil || !strings.HasPrefix(err.Error(), "the parser crashed or ran out of memory") {
		t.Fatalf("the dense text gave the error %v", err)
	}
	if matches, err := query.Run("package b"); err != nil || len(matches) != 1 {
		t.Errorf("the next text gave %v, %v", matches, err)
	}
}
