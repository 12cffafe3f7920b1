package transformer

import (
	"math"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
)

const (
	// matrixLimit bounds an int8 weight that is multiplied. Without VNNI, x86
	// adds two products with bytes in 16 bits, and larger ones would overflow.
	matrixLimit = 64
	// tableLimit bounds one that is only looked up.
	tableLimit = 127
)

// words looks up the tokens' own vectors.
func (w *writer) words(ids value) value {
	const name = "embeddings.word_embeddings"
	if !w.Int8 {
		return w.lookup(name, w.Vocabulary, 0, ids)
	}
	var scales []float32
	table := onnxfile.Stream(w.Builder, func(yield func([]int8) bool) {
		for part := range w.rows(name+".weight", 0, w.Vocabulary, w.Width) {
			small, more := quantize(part, w.Width, tableLimit)
			if scales = append(scales, more...); !yield(small) {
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
func (w *writer) dense(x value, l linear) value {
	if !w.Int8 {
		return w.exactDense(x, l)
	}
	return w.product(x, l, w.vector(l.bias))
}

func (w *writer) product(x value, l linear, bias value) value {
	small, scales := quantize(l.matrix, l.inputs, matrixLimit)
	matrix := onnxfile.Constant(w.Builder, transpose(small, l.inputs), l.inputs, len(l.bias))
	return w.Op(onnxfile.Microsoft+"DynamicQuantizeMatMul", in{x, matrix, w.vector(scales), "", bias})
}

// denseByToken is dense in int8 for the output of an activation, where one
// token's peak can dwarf another's. Each is scaled to its own.
func (w *writer) denseByToken(x value, l linear) value {
	peak := w.Op("Max", in{w.Op("ReduceMax", in{x}, onnxfile.Ints("axes", 2)), w.vector([]float32{1})})
	product := w.product(w.Op("Mul", in{x, w.Op("Reciprocal", in{peak})}), l, "")
	return w.add(w.Op("Mul", in{product, peak}), w.vector(l.bias))
}

// balance shrinks the few outputs of a normalization that would take up most
// of the levels, and lets the next layer's weights make up for it. It returns
// the factors that restore those outputs. This is SmoothQuant, with each
// output's range judged from the weights and not from sample texts.
func balance(n layerNorm, next linear) []float32 {
	factors := make([]float32, next.inputs)
	for i := range factors {
		reach := math.FMA(3, math.Abs(float64(n.scale[i])), math.Abs(float64(n.shift[i])))
		factors[i] = float32(math.Sqrt(max(reach, 1e-3)))
		n.scale[i] /= factors[i]
		n.shift[i] /= factors[i]
	}
	for i := range next.matrix {
		next.matrix[i] *= factors[i%next.inputs]
	}
	return factors
}

// quantize rounds each row to whole multiples of a scale of its own.
func quantize(values []float32, width int, limit float32) (small []int8, scales []float32) {
	small = make([]int8, len(values))
	for at := 0; at < len(values); at += width {
		row, largest := values[at:at+width], float32(1e-30) // a row of zeros still needs a scale
		for _, x := range row {
			if size := math.Float32frombits(math.Float32bits(x) &^ (1 << 31)); size > largest {
				largest = size
			}
		}
		scale := largest / limit
		for i, x := range row {
			small[at+i] = int8(math.RoundToEven(float64(x / scale)))
		}
		scales = append(scales, scale)
	}
	return small, scales
}
