// Package encoder runs a model of the BERT family in int8, with the kernels of package kernel and no other runtime.
//
// The weights are packed once into a file in the cache, which every process then maps. pack.go writes that file's
// arrays in the order in which this file reads them. run.go is the forward pass.
package encoder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/anole/anole/plugins/onnx/internal/kernel"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

// sizes is a model's sizes, padded as the kernels need them. Padding has weights of zero, and so changes no result.
type sizes struct {
	// width is the length of a token's state, and inner is that of the feed-forward network's hidden layer.
	width, inner int
	// head is the size of one attention head, and heads is the size of all of them side by side.
	head, heads int
	// span is the length of one head's table of relative position biases.
	span int
}

func sizesOf(c transformer.Config) sizes {
	head := kernel.RoundUp(c.Width/c.Heads, kernel.HeadAlign)
	return sizes{
		width: kernel.RoundUp(c.Width, kernel.Align),
		inner: kernel.RoundUp(c.Inner, kernel.Align),
		head:  head,
		heads: kernel.RoundUp(c.Heads*head, kernel.Align),
		span:  2 * (c.Window() + kernel.BiasMargin),
	}
}

// Encoder is a loaded model. Many texts may run on it at once, each on its calling thread alone.
type Encoder struct {
	model transformer.Model
	sizes
	kernels    *kernel.Set
	activate   func(row []float32) kernel.Extent
	mapped     mmap.MMap
	workspaces sync.Pool

	// words has an unpadded row for each token, in units of that token's scale.
	words                 []int8
	wordScales            []float32
	positions, tokenTypes []float32
	distances             []float32
	layers                []layer
	last                  kernel.Norm
	pooler, classifier    transformer.Linear
}

// A layer starts with the normalisation that ends the previous layer, because that step also quantizes this layer's
// input.
type layer struct {
	first       kernel.Norm
	qkv, output kernel.Matrix
	second      kernel.Norm
	up, down    kernel.Matrix
}

// Open maps the packed weights of a model, which [Folder] has found intact.
func Open(path string, model transformer.Model) (*Encoder, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	mapped, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	e, err := New(mapped, model)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w; delete %s", err, filepath.Dir(path)), mapped.Unmap())
	}
	e.mapped = mapped
	return e, nil
}

// New returns an encoder that uses what [Pack] wrote, without copying it.
func New(packed []byte, model transformer.Model) (*Encoder, error) {
	e := &Encoder{model: model, sizes: sizesOf(model.Config), kernels: kernel.Fastest()}
	e.activate = e.kernels.GELU
	if model.Function() == transformer.ReLU {
		e.activate = e.kernels.ReLU
	}
	file := &arrays{data: packed}
	e.readArrays(file)
	if file.used != len(packed) {
		return nil, fmt.Errorf("the packed weights have %d bytes where %d are expected", len(packed), file.used)
	}
	return e, nil
}

// Close unmaps the weights, if they are mapped. No text may be running.
func (e *Encoder) Close() error {
	if e.mapped == nil {
		return nil
	}
	return e.mapped.Unmap()
}

func (e *Encoder) readArrays(file *arrays) {
	m := e.model
	floats := func(n int) []float32 { return next[float32](file, n) }
	norm := func() kernel.Norm {
		return kernel.Norm{
			Width: m.Width, Epsilon: m.Epsilon, Carry: floats(e.width), Scale: floats(e.width), Shift: floats(e.width),
		}
	}
	matrix := func(inputs, outputs int) kernel.Matrix {
		panels := next[byte](file, kernel.PackedSize(inputs, outputs))
		return kernel.Matrix{Inputs: inputs, Outputs: outputs, Panels: panels}
	}
	linear := func(outputs int) transformer.Linear {
		return transformer.Linear{Inputs: m.Width, Matrix: floats(outputs * m.Width), Bias: floats(outputs)}
	}

	e.words = next[int8](file, m.Vocabulary*m.Width)
	e.wordScales = floats(m.Vocabulary)
	e.positions = floats(m.Window() * e.width)
	e.tokenTypes = floats(max(m.TokenTypes, 1) * e.width)
	if m.HasDistances() {
		e.distances = floats(m.Heads * e.span)
	}
	for range m.Layers {
		e.layers = append(e.layers, layer{
			first:  norm(),
			qkv:    matrix(e.width, 3*e.heads),
			output: matrix(e.heads, e.width),
			second: norm(),
			up:     matrix(e.width, e.inner),
			down:   matrix(e.inner, e.width),
		})
	}
	e.last = norm()
	if m.Classifier {
		e.pooler = linear(m.Width)
		e.classifier = linear(1)
	}
}

// cacheLine is the alignment of each array in the file.
const cacheLine = 64

// element is what an array may hold, in this machine's byte order.
type element interface{ byte | int8 | float32 }

// arrays is a file that is being cut into its arrays.
type arrays struct {
	data []byte
	used int
}

// next returns the file's next array, or nil if the file is too short.
func next[T element](file *arrays, n int) []T {
	start := file.used
	file.used += kernel.RoundUp(n*int(unsafe.Sizeof(T(0))), cacheLine)
	if file.used > len(file.data) {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&file.data[start])), n)
}
