// Package graph writes a transformer as an ONNX graph, for ONNX Runtime. text.go has the text models, vit.go the vision
// transformer, and int8.go the quantized forms of their layers.
package graph

import (
	"io"
	"iter"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/prepared"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

// Folder describes a model's graph in the cache. It is named by the model's fingerprint alone, so a change to the
// graphs that this package writes must add to that name.
func Folder(m transformer.Model) (prepared.Folder, error) {
	sum, err := m.Fingerprint()
	if err != nil {
		return prepared.Folder{}, err
	}
	var builder *onnxfile.Builder
	writeData := func(out io.Writer) error {
		builder = onnxfile.NewBuilder(out)
		return m.Read(func(weights *transformer.Reader) {
			w := writer{m, builder, weights}
			if m.Type == vit {
				w.buildViT()
			} else {
				w.buildText()
			}
		})
	}
	writeGraph := func(out io.Writer) error {
		graph, err := builder.Finish()
		if err == nil {
			_, err = out.Write(graph)
		}
		return err
	}
	return prepared.New("graphs", sum[:32],
		prepared.File{Name: onnxfile.DataFile, Write: writeData}, prepared.File{Name: "model.onnx", Write: writeGraph})
}

type (
	value = onnxfile.Value
	in    = []onnxfile.Value
)

// writer turns a model's tensors into parts of a graph, one at a time.
type writer struct {
	transformer.Model
	*onnxfile.Builder
	weights *transformer.Reader
}

var activations = map[transformer.Function]string{
	transformer.GELU:     onnxfile.Microsoft + "Gelu",
	transformer.TanhGELU: onnxfile.Microsoft + "FastGelu",
	transformer.ReLU:     "Relu",
}

func (w *writer) activate(x value) value { return w.Op(activations[w.Function()], in{x}) }

func (w *writer) add(a, b value) value { return w.Op("Add", in{a, b}) }

// first keeps only the first entry along an axis.
func (w *writer) first(x value, axis int) value {
	return w.Op("Gather", in{x, onnxfile.Constant(w.Builder, []int64{0}, 1)}, onnxfile.Int("axis", axis))
}

func (w *writer) normalize(x value, n transformer.Norm) value {
	return w.Op("LayerNormalization", in{x, w.vector(n.Scale), w.vector(n.Shift)}, onnxfile.Float("epsilon", w.Epsilon))
}

func (w *writer) vector(values []float32) value {
	return onnxfile.Constant(w.Builder, values, len(values))
}

// lookup picks rows of a table.
func (w *writer) lookup(table iter.Seq[[]float32], rows int, indices value) value {
	return w.Op("Gather", in{onnxfile.Stream(w.Builder, table, rows, w.Width), indices})
}

// exactDense applies a layer in full precision, whatever the rest of the graph has.
func (w *writer) exactDense(x value, l transformer.Linear) value {
	matrix := onnxfile.Constant(w.Builder, transpose(l.Matrix, l.Inputs), l.Inputs, len(l.Bias))
	return w.add(w.Op("MatMul", in{x, matrix}), w.vector(l.Bias))
}

func transpose[T any](values []T, width int) []T {
	transposed := make([]T, len(values))
	height := len(values) / width
	for row := range height {
		for column, x := range values[row*width:][:width] {
			transposed[column*height+row] = x
		}
	}
	return transposed
}
