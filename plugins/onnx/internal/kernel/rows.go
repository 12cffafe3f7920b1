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
func (s *Set) Measure(x []float32) Extent {
	low, high := s.extent(mustBePadded(x))
	return Extent{low, high}
}

// Activation is the function between a layer's two feed-forward products.
type Activation int

// The activations. GELU also serves for its approximation by tanh, which is nearer to it than a step of int8.
const (
	GELU Activation = iota
	ReLU
)

// Activate applies an activation to a row in place.
func (s *Set) Activate(x []float32, a Activation) Extent {
	activate := s.gelu
	if a == ReLU {
		activate = s.relu
	}
	low, high := activate(mustBePadded(x))
	return Extent{low, high}
}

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
	low, high := s.affine(x, n.Scale[:len(x)], n.Shift[:len(x)], float32(factor), float32(-mean*factor))
	return Extent{low, high}
}
