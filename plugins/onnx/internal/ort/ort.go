// Package ort runs ONNX graphs. It is the only importer of the cgo binding, and
// knows nothing of what a graph computes.
package ort

// A Tensor is an array of one element type, so at most one of Ints and Floats is set.
type Tensor struct {
	Shape  []int64
	Ints   []int64
	Floats []float32
}

// Optimization says whether ONNX Runtime may rewrite a graph as it loads it.
type Optimization int

const (
	// Optimized is for a graph that someone else has exported.
	Optimized Optimization = iota
	// AsWritten is for the graphs of package graph. The optimizer would only fuse their normalizations into an operator
	// that is eight times slower.
	AsWritten
)
