package vector

import (
	"math"
	"slices"
	"sync"

	"github.com/anole/anole/internal/simd"
)

// lane is the number of codes that a kernel reads at once, which is one cache line. A code is one dimension of a vector
// as an int8, and a row is one vector's codes. Rows are padded with zeros to a multiple of it, so kernels have no tail.
const lane = 64

// group is the number of rows that a kernel multiplies at once. They share each
// load of the query and one horizontal sum, while the next group is prefetched.
const group = 4

// MaxDimensions keeps a dot product of codes within an int32.
const MaxDimensions = 1 << 16

// maxCode is the greatest magnitude of a code. The kernels rely on there being no -128.
const maxCode = 127

// strideOf returns the length of a padded row.
func strideOf(dimensions int) int { return (dimensions + lane - 1) / lane * lane }

// quantize writes v to codes as int8 within ±127, and returns the factor that
// restores it.
func quantize(codes []byte, v []float32) float32 {
	var largest float64
	for _, x := range v {
		// This is quicker than max, which has to look out for NaNs.
		a := math.Abs(float64(x))
		if a > largest {
			largest = a
		}
	}
	clear(codes)
	if largest == 0 {
		return 0
	}
	factor := maxCode / largest
	for i, x := range v {
		codes[i] = byte(int8(math.RoundToEven(float64(x) * factor)))
	}
	return float32(largest / maxCode)
}

// kernel sets out[i] to the dot product of query with row rows[i] of codes.
// Both hold int8, and a row is as long as query. It checks no bounds, needs at
// least one row, and may write out up to the end of the last group.
type kernel func(out []int32, query, codes []byte, rows []uint32)

var fastest = sync.OnceValue(func() kernel { return simd.Choose(kernels, dotsPortable, passesCheck) })

// passesCheck reports whether a kernel agrees with the portable one on a sample.
func passesCheck(run kernel) bool {
	const stride = 3 * lane
	codes := make([]byte, 6*stride)
	for i := range codes {
		codes[i] = byte(i*i%255 - 127)
	}
	query := codes[:stride]
	rows := []uint32{5, 0, 3, 1, 4, 2}
	var got, want [2 * group]int32
	dotsPortable(want[:], query, codes, rows)
	run(got[:], query, codes, rows)
	return slices.Equal(got[:len(rows)], want[:len(rows)])
}

// dots is the fastest [kernel] with its bounds checked.
func dots(out []int32, query, codes []byte, rows []uint32) {
	if len(rows) == 0 {
		return
	}
	if len(query) == 0 || len(query)%lane != 0 {
		panic("vector: query is not padded")
	}
	// These panic if the kernel would write beyond out, or read beyond codes.
	_ = out[(len(rows)-1)|(group-1)]
	_ = codes[(uint64(slices.Max(rows))+1)*uint64(len(query))-1]
	fastest()(out, query, codes, rows)
}

func dotsPortable(out []int32, query, codes []byte, rows []uint32) {
	for i, r := range rows {
		row := codes[int(r)*len(query):][:len(query)]
		var even, odd int32
		for j := 1; j < len(query); j += 2 {
			even += int32(int8(query[j-1])) * int32(int8(row[j-1]))
			odd += int32(int8(query[j])) * int32(int8(row[j]))
		}
		out[i] = even + odd
	}
}
