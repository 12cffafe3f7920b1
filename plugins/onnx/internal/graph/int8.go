package graph

import (
	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

const (
	// matrixLimit bounds an int8 weight that is multiplied. Without VNNI, x86 adds two products of a weight and a byte
	// in 16 bits, and larger weights would overflow that sum.
	matrixLimit = 64
	// tableLimit bounds an int8 weight that is only looked up.
	tableLimit = 127
)

// words looks up the tokens' own vectors.
func (w *writer) words(ids value) value {
	if !w.Int8 {
		return w.lookup(w.weights.Words(), w.Vocabulary, ids)
	}
	var scales []float32
	table := onnxfile.Stream(w.Builder, func(yield func([]int8) bool) {
		for part := range w.weights.Words() {
			quantized, more := transformer.Quantize(part, w.Width, tableLimit)
			scales = append(scales, more...)
			if !yield(quantized) {
				return
			}
		}
	}, w.Vocabulary, w.Width)
	return w.Op("Mul", in{
		w.Op("Cast", in{w.Op("Gather", in{table, ids})}, onnxfile.Int("to", int(onnxfile.Float32))),
		w.Op("Gather", in{onnxfile.Constant(w.Builder, scales, w.Vocabulary, 1), ids}),
	})
}

// dense applies a layer. In int8 the runtime rounds x to 256 levels, which
// span the least and the greatest number of the whole sequence.
func (w *writer) dense(x value, l transformer.Linear) value {
	if !w.Int8 {
		return w.exactDense(x, l)
	}
	return w.product(x, l, w.vector(l.Bias))
}

func (w *writer) product(x value, l transformer.Linear, bias value) value {
	quantized, scales := transformer.Quantize(l.Matrix, l.Inputs, matrixLimit)
	matrix := onnxfile.Constant(w.Builder, transpose(quantized, l.Inputs), l.Inputs, len(l.Bias))
	return w.Op(onnxfile.Microsoft+"DynamicQuantizeMatMul", in{x, matrix, w.vector(scales), "", bias})
}

// denseByToken is dense in int8 for the output of an activation, where one
// token's peak can dwarf another's. Each is scaled to its own.
func (w *writer) denseByToken(x value, l transformer.Linear) value {
	peak := w.Op("Max", in{w.Op("ReduceMax", in{x}, onnxfile.Ints("axes", 2)), w.vector([]float32{1})})
	product := w.product(w.Op("Mul", in{x, w.Op("Reciprocal", in{peak})}), l, "")
	return w.add(w.Op("Mul", in{product, peak}), w.vector(l.Bias))
}
