package wasm

import "testing"

const page = 64 << 10

func TestMemoriesShareOneLimit(t *testing.T) {
	b := budget{limit: 10 * page}
	defer b.release()
	first := b.Allocate(0, 1<<32)
	second := b.Allocate(0, 1<<32)
	if first.Reallocate(6*page) == nil || second.Reallocate(4*page) == nil || b.exceeded {
		t.Fatal("memory within the limit was refused")
	}
	if second.Reallocate(5*page) != nil || !b.exceeded {
		t.Error("memory over the limit was granted")
	}
	b.release()
	if b.Allocate(0, 1<<32).Reallocate(10*page) == nil {
		t.Error("released memory still counts")
	}
}

func TestRegionsKeepTheirContents(t *testing.T) {
	for _, r := range []region{reserve(4 * page), new(heapRegion)} {
		r.grow(page)[page-1] = 7
		if data := r.grow(4 * page); len(data) != 4*page || data[page-1] != 7 || data[4*page-1] != 0 {
			t.Errorf("%T changed as it grew", r)
		}
		r.free()
	}
}
