package graph

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

// A machine with VNNI would never show this overflow in its vectors.
func TestTwoProductsFitInSixteenBits(t *testing.T) {
	const size = 256
	l := transformer.Linear{Inputs: size, Matrix: make([]float32, size*size), Bias: make([]float32, size)}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range l.Matrix {
		l.Matrix[i] = float32(random.NormFloat64())
	}
	var data bytes.Buffer
	w := writer{Builder: onnxfile.NewBuilder(&data)}
	w.product("x", l, "")
	largest := 0
	for _, b := range data.Bytes()[:size*size] {
		largest = max(largest, int(int8(b)), -int(int8(b)))
	}
	if largest == 0 || 2*largest*math.MaxUint8 > math.MaxInt16 {
		t.Errorf("the largest weight is %d", largest)
	}
}
