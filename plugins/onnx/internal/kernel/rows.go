package kernel

import "math"

// Extent is the least and the greatest of zero and a row's values. The kernel that writes a row finds it on the way,
// for [Block.Put].
type Extent struct{ low, high float32 }

// mustBePadded returns a row, after making sure that no kernel would run past its end.
func mustBePadded(x []float32) []float32 {
	if len(x) == 0 || len(x)%Align != 0 {
		panic("kernel: a row is not padded")
	}
	return x
}

// Measure returns the extent of a row.
func (s *Set) Measure(x []float32) Extent { return s.extent(mustBePadded(x)) }

// GELU applies that activation to a row in place. It also serves for GELU's approximation by tanh, since the two differ
// by less than a step of int8.
func (s *Set) GELU(x []float32) Extent { return s.gelu(mustBePadded(x)) }

// ReLU applies that activation to a row in place.
func (s *Set) ReLU(x []float32) Extent { return s.relu(mustBePadded(x)) }

// Norm is a layer normalisation, with the residual connection before it.
type Norm struct {
	// Width is the length of a row without its padding.
	Width   int
	Epsilon float32
	// Carry multiplies the row before the change is added to it. Scale and Shift are zero in the padding.
	Carry, Scale, Shift []float32
}

// Normalize adds a change to a row, and normalises it in place.
func (s *Set) Normalize(x, change []float32, n *Norm) Extent {
	sum, squares := s.residual(mustBePadded(x), n.Carry[:len(x)], change[:len(x)])
	mean := float64(sum) / float64(n.Width)
	variance := max(float64(squares)/float64(n.Width)-mean*mean, 0)
	factor := 1 / math.Sqrt(variance+float64(n.Epsilon))
	return s.affine(x, n.Scale[:len(x)], n.Shift[:len(x)], float32(factor), float32(-mean*factor))
}
