package corpus

import (
	"encoding/binary"
	"math"
)

// AppendVectors appends the components of some vectors as little-endian float32.
func AppendVectors(b []byte, vectors ...[]float32) []byte {
	for _, v := range vectors {
		for _, x := range v {
			b = binary.LittleEndian.AppendUint32(b, math.Float32bits(x))
		}
	}
	return b
}

// SplitVectors reverses [AppendVectors]. The bytes must hold count vectors of one length, which is not zero.
func SplitVectors(b []byte, count int) (vectors [][]float32) {
	all := make([]float32, len(b)/4)
	for i := range all {
		all[i] = math.Float32frombits(binary.LittleEndian.Uint32(b[4*i:]))
	}
	for dims := len(all) / count; len(all) > 0; all = all[dims:] {
		vectors = append(vectors, all[:dims:dims])
	}
	return vectors
}
