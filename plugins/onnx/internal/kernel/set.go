// Package kernel is the arithmetic of the built-in encoder: int8 products, attention, activations and normalisation.
//
// A [Set] has one version of each kernel, in assembly or in plain Go. Begin with portable.go, which has the plain ones,
// and matrix.go, which explains how the weights are laid out. The assembly checks no bounds, so the methods here do. It
// also handles no remainders, so callers pad their rows with zeros to a multiple of [Align].
package kernel

import (
	"sync"

	"github.com/anole/anole/internal/simd"
)

//go:generate go run ./generate

// Align divides the length of every row, and both sides of every matrix.
const Align = 64

// RoundUp returns the least multiple of unit that is at least n.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// Set is the kernels for one level of instructions. portable.go has the plain version of each, and says exactly what it
// computes.
//
// Some kernels read or write a part of a [Table], whose columns are grouped in strips of 16. They get its values, and
// two distances in floats: stride from one row to the next, and stripStride from one strip of a row to the next.
type Set struct {
	Level simd.Level

	// A tile is the part of a result whose sums a kernel keeps in registers. The product's tiles have tileRows tokens
	// and tileColumns outputs, and those of attention have attentionRows rows and attentionColumns columns.
	tileRows, tileColumns           int
	attentionRows, attentionColumns int
	// signedCodes makes the codes, which are the quantized inputs, run from -128 to 127 and not from 0 to 255.
	signedCodes bool

	// product multiplies rows of codes by a part of a weight matrix, and writes tileColumns outputs for each row.
	product func(
		out []float32, stride, stripStride int,
		// Each row of codes has a step, which turns its sums back into floats.
		codes []byte, steps []step,
		// A panel is the packed weights of 16 outputs, as matrix.go lays them out. Each output has depth inputs.
		panels []byte, depth int,
		// The assembly loads the next call's panels into the cache as it works. It moves on by prefetchStep bytes for
		// each 256 bytes of weights that it reads. This changes only the speed.
		prefetchStep int,
	)

	// These work on one token's row. round quantizes it, extent measures it, gelu and relu are the activations, and
	// residual and affine are the two halves of a layer normalisation.
	round              func(codes []byte, stride int, x []float32, factor, zero float32)
	extent, gelu, relu func(x []float32) Extent
	residual           func(x, factors, change []float32) (sum, squares float32)
	affine             func(x, scale, shift []float32, factor, offset float32) Extent

	// These are the steps of attention, in order.
	transpose func(to, from []float32)
	score     func(scores, keys []float32, stripStride int, queries, bias []float32)
	softmax   func(scores, inverses []float32)
	mix       func(out []float32, stride int, weights, values []float32, stripStride int, inverses []float32)
}

// Fastest returns the fastest set that this processor runs, and that agrees with the portable one on a sample.
var Fastest = sync.OnceValue(func() *Set { return simd.Choose(assembled, portable, (*Set).passesCheck) })
