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

// Set is the kernels for one level of instructions. portable.go says what each of them computes.
type Set struct {
	Level simd.Level

	// The product works on tiles of so many tokens and outputs.
	tileRows, tileColumns int
	// Attention works on tiles of so many rows and columns.
	attentionRows, attentionColumns int
	// signedCodes makes codes run from -128 to 127, and not from 0 to 255.
	signedCodes bool

	product            func(out []float32, stride, gap int, codes []byte, steps []step, panels []byte, depth, ahead int)
	round              func(codes []byte, stride int, x []float32, factor, zero float32)
	extent, gelu, relu func(x []float32) (low, high float32)
	residual           func(x, factors, change []float32) (sum, squares float32)
	affine             func(x, scale, shift []float32, factor, offset float32) (low, high float32)
	transpose          func(to, from []float32)
	score              func(scores, keys []float32, gap int, queries, bias []float32)
	softmax            func(scores, inverses []float32)
	mix                func(out []float32, stride int, weights, values []float32, gap int, inverses []float32)
}

// Fastest returns the fastest set that this processor runs, and that agrees with the portable one on a sample.
var Fastest = sync.OnceValue(func() *Set { return simd.Choose(assembled, portable, (*Set).passesCheck) })
