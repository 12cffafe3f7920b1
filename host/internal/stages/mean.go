package stages

import (
	"math"
	"slices"

	"github.com/anole/anole/sdk"
)

// MeanVector returns the unit vector in the middle of some windows, such as a long query's.
func MeanVector(windows []sdk.Window) []float32 {
	sum := slices.Clone(windows[0].Vector)
	for _, w := range windows[1:] {
		for i, x := range w.Vector {
			sum[i] += x
		}
	}
	var squares float64
	for _, x := range sum {
		squares += float64(x) * float64(x)
	}
	if squares == 0 {
		return windows[0].Vector
	}
	for i := range sum {
		sum[i] /= float32(math.Sqrt(squares))
	}
	return sum
}
