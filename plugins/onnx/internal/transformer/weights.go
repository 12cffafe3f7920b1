package transformer

import (
	"cmp"
	"iter"
	"math"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/safetensors"
)

const (
	// matrixLimit bounds an int8 weight that is multiplied. Without VNNI, x86
	// adds two products with bytes in 16 bits, and larger ones would overflow.
	matrixLimit = 64
	// tableLimit bounds one that is only looked up.
	tableLimit = 127
	// rowsAtOnce bounds the memory for a table, which can be most of a model.
	rowsAtOnce = 1024
)

// writer turns a model's tensors into parts of a graph, one at a time. After a
// failure it reads nothing more, and what it builds is of no use.
type writer struct {
	Model
	family
	*onnxfile.Builder
	file *safetensors.File
	err  error
}

func (w *writer) locate(name string) string {
	if w.file.Has(w.prefix + name) {
		return w.prefix + name
	}
	return name
}

// rows yields a tensor in parts of whole rows, starting at the given row.
func (w *writer) rows(name string, from int, shape ...int) iter.Seq[[]float32] {
	return func(yield func([]float32) bool) {
		t, err := w.file.Tensor(w.locate(name), shape...)
		width := shape[len(shape)-1]
		for at := from * width; cmp.Or(w.err, err) == nil && at < t.Len(); at += rowsAtOnce * width {
			var part []float32
			if part, err = t.Floats(at, min(rowsAtOnce*width, t.Len()-at)); err == nil && !yield(part) {
				break
			}
		}
		w.err = cmp.Or(w.err, err)
	}
}

func (w *writer) read(name string, shape ...int) (values []float32) {
	for part := range w.rows(name, 0, shape...) {
		values = append(values, part...)
	}
	return values
}

func (w *writer) vector(values []float32) value {
	return onnxfile.Constant(w.Builder, values, len(values))
}

// lookup picks rows of a table, which is taken to start at the row from.
func (w *writer) lookup(name string, rows, from int, indices value) value {
	return w.Op("Gather", in{onnxfile.Stream(w.Builder, w.rows(name+".weight", from, rows, w.Width), rows-from, w.Width), indices})
}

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

// dense applies linear layers of one shape, and sets their outputs side by side.
func (w *writer) dense(x value, inputs, outputs int, names ...string) value {
	if !w.Int8 {
		return w.exactDense(x, inputs, outputs, names...)
	}
	matrix, bias := w.linear(inputs, outputs, names)
	small, scales := quantize(matrix, inputs, matrixLimit)
	return w.Op(onnxfile.Microsoft+"DynamicQuantizeMatMul",
		in{x, onnxfile.Constant(w.Builder, transpose(small, inputs), inputs, len(bias)), w.vector(scales), "", w.vector(bias)})
}

// exactDense is dense in full precision, whatever the rest of the graph has.
func (w *writer) exactDense(x value, inputs, outputs int, names ...string) value {
	matrix, bias := w.linear(inputs, outputs, names)
	return w.add(w.Op("MatMul", in{x, onnxfile.Constant(w.Builder, transpose(matrix, inputs), inputs, len(bias))}), w.vector(bias))
}

// linear returns a row of weights and a bias for each output.
func (w *writer) linear(inputs, outputs int, names []string) (matrix, bias []float32) {
	for _, name := range names {
		matrix = append(matrix, w.read(name+".weight", outputs, inputs)...)
		bias = append(bias, w.read(name+".bias", outputs)...)
	}
	return matrix, bias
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

func transpose[T any](values []T, width int) []T {
	turned, height := make([]T, len(values)), len(values)/width
	for row := range height {
		for column, x := range values[row*width:][:width] {
			turned[column*height+row] = x
		}
	}
	return turned
}
