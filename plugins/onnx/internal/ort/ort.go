// Package ort runs ONNX graphs with ONNX Runtime. It is the only importer of the cgo binding.
package ort

import "slices"

// A Tensor is an array of one element type, so at most one of Ints and Floats is set.
type Tensor struct {
	Shape  []int64
	Ints   []int64
	Floats []float32
}

// Inputs are tensors by name. A graph takes those that it declares, and ignores the others.
type Inputs map[string]Tensor

// TextInputs returns every input that a text model may declare, for one sequence of tokens. The argument second counts
// the tokens at the end that belong to the second text of a pair.
func TextInputs(ids []int64, second int) Inputs {
	ones := slices.Repeat([]int64{1}, len(ids))
	types := make([]int64, len(ids))
	copy(types[len(ids)-second:], ones)
	positions := make([]int64, len(ids))
	for i := range positions {
		positions[i] = int64(i)
	}

	shape := []int64{1, int64(len(ids))}
	return Inputs{
		"input_ids":      {Shape: shape, Ints: ids},
		"attention_mask": {Shape: shape, Ints: ones},
		"token_type_ids": {Shape: shape, Ints: types},
		"position_ids":   {Shape: shape, Ints: positions},
	}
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
