// Package ort runs ONNX graphs. It is the only importer of the cgo binding, and
// knows nothing of what a graph computes.
package ort

// Tensor is an array of one element type: Ints, Floats or neither is set.
type Tensor struct {
	Shape  []int64
	Ints   []int64
	Floats []float32
}

// Port is an input or an output of a graph.
type Port struct {
	Name string
	Type ElementType
	// Shape has zero for a dimension that varies, and is nil if not declared.
	Shape []int64
}

// ElementType is ONNX's TensorProto.DataType.
type ElementType int

// The element types that a [Tensor] can feed.
const (
	Float32 ElementType = 1
	Int32   ElementType = 6
	Int64   ElementType = 7
)
