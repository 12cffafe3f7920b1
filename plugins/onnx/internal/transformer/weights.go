package transformer

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"os"
	"path/filepath"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/safetensors"
)

// rowsAtOnce bounds the memory for a table, which can be most of a model.
const rowsAtOnce = 1024

// Reader reads a model's tensors, a few at a time. After a failure it reads nothing more, and what it returns is of
// no use: ask [Reader.Failed] before computing with it.
type Reader struct {
	config Config
	names  architecture
	file   *safetensors.File
	err    error
}

// Read calls use with a reader that is valid only during that call, and returns the reader's first failure.
func (m Model) Read(use func(*Reader)) error {
	f, err := os.Open(m.Weights)
	if err != nil {
		return err
	}
	defer f.Close()
	r := &Reader{config: m.Config, names: architectures[m.Type]}
	r.file, r.err = safetensors.Read(f, download.SizeOf(m.Weights))
	if r.err == nil {
		use(r)
	}
	if r.err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(m.Weights), r.err)
	}
	return nil
}

// Failed reports whether a tensor was missing, misshapen or unreadable.
func (r *Reader) Failed() bool { return r.err != nil }

func (r *Reader) locate(name string) string {
	if r.file.Has(r.names.prefix + name) {
		return r.names.prefix + name
	}
	return name
}

// rows yields a tensor in parts of whole rows, starting at the given row.
func (r *Reader) rows(name string, from int, shape ...int) iter.Seq[[]float32] {
	return func(yield func([]float32) bool) {
		t, err := r.file.Tensor(r.locate(name), shape...)
		r.err = cmp.Or(r.err, err)
		width := shape[len(shape)-1]
		for at := from * width; r.err == nil && at < t.Len(); at += rowsAtOnce * width {
			var part []float32
			part, r.err = t.Floats(at, min(rowsAtOnce*width, t.Len()-at))
			if r.err != nil || !yield(part) {
				return
			}
		}
	}
}

// Tensor reads a whole tensor of a given shape.
func (r *Reader) Tensor(name string, shape ...int) (values []float32) {
	for part := range r.rows(name, 0, shape...) {
		values = append(values, part...)
	}
	return values
}

// Words yields the vector of each token of the vocabulary, in parts of whole rows.
func (r *Reader) Words() iter.Seq[[]float32] {
	return r.rows("embeddings.word_embeddings.weight", 0, r.config.Vocabulary, r.config.Width)
}

// Positions is like [Reader.Words], for each position in the window.
func (r *Reader) Positions() iter.Seq[[]float32] {
	c := r.config
	return r.rows("embeddings.position_embeddings.weight", c.FirstPosition, c.Positions, c.Width)
}

// TokenTypes is like [Reader.Words], for each text of a pair. Not every model has such types.
func (r *Reader) TokenTypes() iter.Seq[[]float32] {
	return r.rows("embeddings.token_type_embeddings.weight", 0, r.config.TokenTypes, r.config.Width)
}

// Norm is the weights of a layer normalisation.
type Norm struct{ Scale, Shift []float32 }

// Norm reads a normalisation by its name.
func (r *Reader) Norm(name string) Norm {
	scale, shift := name+".weight", name+".bias"
	if r.file.Has(r.locate(name + ".gamma")) { // The first BERT models have these names.
		scale, shift = name+".gamma", name+".beta"
	}
	return Norm{r.Tensor(scale, r.config.Width), r.Tensor(shift, r.config.Width)}
}

// EmbeddingNorm reads the normalisation before the first layer.
func (r *Reader) EmbeddingNorm() Norm { return r.Norm("embeddings.LayerNorm") }

// Linear is a row of weights and a bias for each output.
type Linear struct {
	Inputs       int
	Matrix, Bias []float32
}

// Apply computes the layer's outputs for one vector, in full precision. It writes them to the start of out, and returns
// that part.
func (l Linear) Apply(out, x []float32) []float32 {
	for i, sum := range l.Bias {
		for j, weight := range l.Matrix[i*l.Inputs:][:l.Inputs] {
			sum += weight * x[j]
		}
		out[i] = sum
	}
	return out[:len(l.Bias)]
}

// Tanh replaces each value by its hyperbolic tangent.
func Tanh(values []float32) {
	for i, x := range values {
		values[i] = float32(math.Tanh(float64(x)))
	}
}

// Linear reads layers of one shape, and sets their outputs side by side.
func (r *Reader) Linear(inputs, outputs int, names ...string) Linear {
	l := Linear{Inputs: inputs}
	for _, name := range names {
		l.Matrix = append(l.Matrix, r.Tensor(name+".weight", outputs, inputs)...)
		l.Bias = append(l.Bias, r.Tensor(name+".bias", outputs)...)
	}
	return l
}

// Layer is attention and then a feed-forward network. Each is added to its input, and the sum is normalised.
type Layer struct {
	// QKV gives the queries, the keys and the values, side by side.
	QKV, Output   Linear
	AttentionNorm Norm
	Up, Down      Linear
	OutputNorm    Norm
}

// Layer reads a layer by its number.
func (r *Reader) Layer(number int) Layer {
	names := r.names
	layer := fmt.Sprintf(names.layer, number)
	width := r.config.Width
	return Layer{
		QKV:           r.Linear(width, width, layer+names.query, layer+names.key, layer+names.value),
		Output:        r.Linear(width, width, layer+names.output),
		AttentionNorm: r.Norm(layer + names.attentionNorm),
		Up:            r.Linear(width, r.config.Inner, layer+names.up),
		Down:          r.Linear(r.config.Inner, width, layer+names.down),
		OutputNorm:    r.Norm(layer + names.outputNorm),
	}
}

// Head reads the two layers that make a score of the first token's state. There is a tanh between them.
func (r *Reader) Head() (pooler, classifier Linear) {
	width := r.config.Width
	return r.Linear(width, width, r.names.pooler), r.Linear(width, 1, r.names.classifier)
}
