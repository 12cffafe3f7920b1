package vector

import "math"

// lane is the number of codes that a kernel reads at once. Rows are padded
// with zeros to a multiple of it, so kernels have no tail to handle.
const lane = 32

// MaxDimensions keeps a dot product of codes within an int32.
const MaxDimensions = 1 << 16

func strideOf(dimensions int) int { return (dimensions + lane - 1) / lane * lane }

// quantize writes v to codes as int8 within ±127, and returns the factor that
// restores it.
func quantize(codes []byte, v []float32) float32 {
	var largest float64
	for _, x := range v {
		if a := math.Abs(float64(x)); a > largest {
			largest = a
		}
	}
	clear(codes)
	if largest == 0 {
		return 0
	}
	factor := 127 / largest
	for i, x := range v {
		codes[i] = byte(int8(math.RoundToEven(float64(x) * factor)))
	}
	return float32(largest / 127)
}

// dots sets out[i] to the dot product of query with row i of rows. Both hold
// int8 codes, and a row is as long as query.
func dots(out []int32, query, rows []byte) {
	if len(out) == 0 {
		return
	}
	// Assembly checks no bounds.
	if len(query) == 0 || len(query)%lane != 0 {
		panic("vector: query is not padded")
	}
	_ = rows[len(out)*len(query)-1]
	dotsKernel(out, query, rows)
}

func dotsPortable(out []int32, query, rows []byte) {
	for i := range out {
		row := rows[i*len(query):][:len(query)]
		var even, odd int32
		for j := 1; j < len(query); j += 2 {
			even += int32(int8(query[j-1])) * int32(int8(row[j-1]))
			odd += int32(int8(query[j])) * int32(int8(row[j]))
		}
		out[i] = even + odd
	}
}
