// Package ort runs ONNX graphs. It is the only importer of the cgo binding, and
// knows nothing of what a graph computes.
package ort

// Tensor is an array of one element type: Ints, Floats or neither is set.
type Tensor struct {
	Shape  []int64
	Ints   []int64
	Floats []float32
}
