// Package onnxfile reads and writes the small part of the ONNX file format that this plugin needs. [ReadSignature]
// finds a graph's inputs and outputs, and a [Builder] writes a new graph.
package onnxfile

// Port is an input or an output of a graph.
type Port struct {
	Name string
	Type ElementType
	// Shape has zero for a dimension that varies, and is nil if not declared.
	Shape []int64
}

// ElementType is ONNX's TensorProto.DataType.
type ElementType int

// The element types that we use.
const (
	Float32 ElementType = 1
	Int8    ElementType = 3
	Int32   ElementType = 6
	Int64   ElementType = 7
)
