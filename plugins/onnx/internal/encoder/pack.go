package encoder

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"unsafe"

	"github.com/anole/anole/plugins/onnx/internal/kernel"
	"github.com/anole/anole/plugins/onnx/internal/prepared"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

// format must go up with any change to what the packed file holds, the layout of package kernel's matrices included.
const format = 2

// Folder describes a model's packed weights in the cache. They are the same for every processor.
func Folder(m transformer.Model) (prepared.Folder, error) {
	sum, err := m.Fingerprint()
	if err != nil {
		return prepared.Folder{}, err
	}
	write := func(out io.Writer) error { return Pack(out, m) }
	return prepared.New("packed", fmt.Sprint(sum[:32], "-", format), prepared.File{Name: "weights.bin", Write: write})
}

// Pack writes a model's packed weights.
func Pack(out io.Writer, m transformer.Model) error {
	p := &packer{model: m, sizes: sizesOf(m.Config), out: out}
	err := m.Read(p.pack)
	return cmp.Or(err, p.err)
}

// packer writes the arrays that [Encoder.readArrays] reads.
type packer struct {
	model transformer.Model
	sizes
	out     io.Writer
	written int
	err     error
}

func (p *packer) pack(weights *transformer.Reader) {
	p.embeddings(weights)
	if p.model.HasDistances() {
		p.distances(weights)
	}
	norm := weights.EmbeddingNorm()
	ones := slices.Repeat([]float32{1}, len(norm.Scale))
	// Balancing scales down the output of a normalisation, and carry scales it back up where the residual connection
	// adds it to the next one. Only the normalisation before a feed-forward network is balanced: the weights of the
	// others say too little about the range of their outputs.
	carry := ones
	for i := range p.model.Layers {
		l := weights.Layer(i)
		if weights.Failed() {
			return
		}
		p.norm(norm, carry)
		p.scaleQueries(l.QKV)
		p.matrix(l.QKV, p.width, 3*p.heads, sameIndex, p.indexInHeads)
		p.matrix(l.Output, p.heads, p.width, p.indexInHeads, sameIndex)
		carry = transformer.Balance(l.AttentionNorm, l.Up)
		p.norm(l.AttentionNorm, ones)
		p.matrix(l.Up, p.width, p.inner, sameIndex, sameIndex)
		p.matrix(l.Down, p.inner, p.width, sameIndex, sameIndex)
		norm = l.OutputNorm
	}
	p.norm(norm, carry)
	if p.model.Classifier {
		pooler, classifier := weights.Head()
		for _, values := range [][]float32{pooler.Matrix, pooler.Bias, classifier.Matrix, classifier.Bias} {
			writeArray(p, values)
		}
	}
}

func (p *packer) embeddings(weights *transformer.Reader) {
	var scales []float32
	for part := range weights.Words() {
		quantized, more := transformer.Quantize(part, p.model.Width, math.MaxInt8)
		write(p, quantized)
		scales = append(scales, more...)
	}
	p.endArray()
	writeArray(p, scales)
	p.table(weights.Positions())
	if p.model.TokenTypes > 0 {
		p.table(weights.TokenTypes())
	} else if !weights.Failed() {
		p.row(nil)
	}
}

func (p *packer) table(parts iter.Seq[[]float32]) {
	for part := range parts {
		for row := range slices.Chunk(part, p.model.Width) {
			p.row(row)
		}
	}
}

// row writes a token's worth of floats, with padding.
func (p *packer) row(values []float32) {
	padded := make([]float32, p.width)
	copy(padded, values)
	writeArray(p, padded)
}

func (p *packer) distances(weights *transformer.Reader) {
	learned := weights.Distances()
	if weights.Failed() {
		return
	}
	table := make([]float32, p.model.Heads*p.span)
	for i := range table {
		table[i] = math.Log2E * learned.Bias(i/p.span, p.span/2-i%p.span)
	}
	writeArray(p, table)
}

func (p *packer) norm(n transformer.Norm, carry []float32) {
	p.row(carry)
	p.row(n.Scale)
	p.row(n.Shift)
}

// scaleQueries folds two constants into the query weights: attention's 1/√d, and the log₂e that lets softmax use powers
// of two.
func (p *packer) scaleQueries(qkv transformer.Linear) {
	width := p.model.Width
	factor := float32(math.Log2E / math.Sqrt(float64(width/p.model.Heads)))
	for _, values := range [][]float32{qkv.Matrix[:width*width], qkv.Bias[:width]} {
		for i := range values {
			values[i] *= factor
		}
	}
}

// sameIndex is the padded index of an input or an output, where all the padding comes at the end.
func sameIndex(i int) int { return i }

// indexInHeads is the padded index of a dimension of a query, key or value, where each head has padding of its own.
func (p *packer) indexInHeads(i int) int {
	width := p.model.Width
	size := width / p.model.Heads
	return i/width*p.heads + i%width/size*p.head + i%size
}

// matrix pads a layer to the given sizes, moving each input and output to its place, and writes it packed.
func (p *packer) matrix(l transformer.Linear, inputs, outputs int, inputAt, outputAt func(int) int) {
	indexes := make([]int, l.Inputs)
	for i := range indexes {
		indexes[i] = inputAt(i)
	}
	weights := make([]float32, inputs*outputs)
	biases := make([]float32, outputs)
	for output, bias := range l.Bias {
		biases[outputAt(output)] = bias
		row := weights[outputAt(output)*inputs:]
		for i, weight := range l.Matrix[output*l.Inputs:][:l.Inputs] {
			row[indexes[i]] = weight
		}
	}
	writeArray(p, kernel.Pack(weights, biases).Panels)
}

func writeArray[T element](p *packer, values []T) {
	write(p, values)
	p.endArray()
}

func (p *packer) endArray() { write(p, make([]byte, kernel.RoundUp(p.written, cacheLine)-p.written)) }

func write[T element](p *packer, values []T) {
	size := len(values) * int(unsafe.Sizeof(T(0)))
	if p.err == nil {
		_, p.err = p.out.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), size))
	}
	p.written += size
}
