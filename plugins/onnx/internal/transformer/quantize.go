package transformer

import "math"

// Balance prepares a normalization for int8. A few of its outputs are far larger than the rest, which would leave the
// rest only a handful of the 256 levels. So it shrinks those outputs, and enlarges the next layer's weights to make up
// for it. It returns the factors that restore the outputs. This is SmoothQuant, with each output's range judged from
// the weights and not from sample texts.
func Balance(n Norm, next Linear) []float32 {
	factors := make([]float32, next.Inputs)
	for i := range factors {
		reach := math.FMA(3, math.Abs(float64(n.Scale[i])), math.Abs(float64(n.Shift[i])))
		factors[i] = float32(math.Sqrt(max(reach, 1e-3)))
		n.Scale[i] /= factors[i]
		n.Shift[i] /= factors[i]
	}
	for i := range next.Matrix {
		next.Matrix[i] *= factors[i%next.Inputs]
	}
	return factors
}

// Quantize rounds each row to whole multiples of a scale of its own.
func Quantize(values []float32, width int, limit float32) (quantized []int8, scales []float32) {
	quantized = make([]int8, len(values))
	for at := 0; at < len(values); at += width {
		row := values[at : at+width]
		// Even a row of zeros needs a scale.
		largest := float32(1e-30)
		for _, x := range row {
			const signBit = 1 << 31
			size := math.Float32frombits(math.Float32bits(x) &^ signBit)
			if size > largest {
				largest = size
			}
		}
		scale := largest / limit
		for i, x := range row {
			quantized[at+i] = int8(math.RoundToEven(float64(x / scale)))
		}
		scales = append(scales, scale)
	}
	return quantized, scales
}
