package pdf

import (
	"math"

	"github.com/anole/anole/plugins/pdf/internal/layout"
)

// matrix is an affine transformation, with the names that PDF gives its numbers.
type matrix struct{ a, b, c, d, e, f float32 }

// matrix returns the matrix that the last call has put in the scratch memory.
func (in *instance) matrix() matrix {
	return matrix{in.float(0), in.float(1), in.float(2), in.float(3), in.float(4), in.float(5)}
}

// then returns the transformation that does m first and n after it.
func (m matrix) then(n matrix) matrix {
	e, f := n.point(m.e, m.f)
	return matrix{m.a*n.a + m.b*n.c, m.a*n.b + m.b*n.d, m.c*n.a + m.d*n.c, m.c*n.b + m.d*n.d, e, f}
}

func (m matrix) point(x, y float32) (float32, float32) {
	return m.a*x + m.c*y + m.e, m.b*x + m.d*y + m.f
}

// box transforms the rectangle between two corners.
func (m matrix) box(x1, y1, x2, y2 float32) layout.Box {
	x1, y1 = m.point(x1, y1)
	x2, y2 = m.point(x2, y2)
	return layout.Box{Left: min(x1, x2), Right: max(x1, x2), Top: min(y1, y2), Bottom: max(y1, y2)}
}

// runsRight reports whether the transformation makes text run to the right. It allows for the few degrees by which a
// scan may be askew.
func (m matrix) runsRight() bool { return m.a > 8*max(m.b, -m.b) }

// heightScale is how much taller the transformation makes text. A slant adds nothing to it.
func (m matrix) heightScale() float32 {
	area := math.Abs(float64(m.a*m.d - m.b*m.c))
	return float32(area / max(math.Hypot(float64(m.a), float64(m.b)), 1e-9))
}
