package transformer

import (
	"cmp"
	"iter"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/safetensors"
)

// rowsAtOnce bounds the memory for a table, which can be most of a model.
const rowsAtOnce = 1024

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

// layerNorm is the weights of a normalization.
type layerNorm struct{ scale, shift []float32 }

func (w *writer) layerNorm(name string) layerNorm {
	scale, shift := name+".weight", name+".bias"
	if w.file.Has(w.locate(name + ".gamma")) { // as the first BERT models have it
		scale, shift = name+".gamma", name+".beta"
	}
	return layerNorm{w.read(scale, w.Width), w.read(shift, w.Width)}
}

// linear is a row of weights and a bias for each output.
type linear struct {
	inputs       int
	matrix, bias []float32
}

// linear reads layers of one shape, and sets their outputs side by side.
func (w *writer) linear(inputs, outputs int, names ...string) linear {
	l := linear{inputs: inputs}
	for _, name := range names {
		l.matrix = append(l.matrix, w.read(name+".weight", outputs, inputs)...)
		l.bias = append(l.bias, w.read(name+".bias", outputs)...)
	}
	return l
}

// exactDense applies a layer in full precision, whatever the rest of the graph has.
func (w *writer) exactDense(x value, l linear) value {
	matrix := onnxfile.Constant(w.Builder, transpose(l.matrix, l.inputs), l.inputs, len(l.bias))
	return w.add(w.Op("MatMul", in{x, matrix}), w.vector(l.bias))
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
