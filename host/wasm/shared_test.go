package wasm

import (
	"encoding/binary"
	"math"
	"testing"
)

func TestAGuestCanNameOnlyItsOwnMemory(t *testing.T) {
	place := func(address, length uint64) []byte {
		return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, address), length)
	}
	// The memory has room to grow, which is not the guest's yet.
	memory := []byte("abcdefgh")[:4]
	got, err := bytesAt(memory, place(1, 3))
	if string(got) != "bcd" || err != nil {
		t.Error(got, err)
	}
	for _, bad := range [][]byte{place(1, 4), place(5, 0), place(2, math.MaxUint64), place(0, 1)[:15], nil} {
		got, err := bytesAt(memory, bad)
		if err == nil {
			t.Errorf("%v gives %q", bad, got)
		}
	}
}
