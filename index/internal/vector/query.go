package vector

import "github.com/anole/anole/index/internal/container"

// Query is a vector made ready for search. It holds scratch memory, so it is
// not safe for concurrent use.
type Query struct {
	vector []float32
	// codes and scale are the vector's int8 form.
	codes []byte
	scale float32
	// raw is a buffer for one stored vector.
	raw []byte
	// rows and products are for [Space.Mean].
	rows     [8 * group]uint32
	products [8 * group]int32
}

// NewQuery prepares v for a search of a view. It fails if v does not fit.
func NewQuery(view *View, v []float32) (*Query, error) {
	name := view.name
	if err := check(name, v, len(v)); err != nil {
		return nil, err
	}
	for _, s := range view.Spaces {
		if s != nil && s.Dimensions != len(v) {
			return nil, check(name, v, s.Dimensions)
		}
	}
	q := &Query{vector: v, codes: make([]byte, strideOf(len(v))), raw: make([]byte, 4*len(v))}
	q.scale = quantize(q.codes, v)
	return q, nil
}

// Dimensions is the length of the query's vector.
func (q *Query) Dimensions() int { return len(q.vector) }

// dot multiplies the query by a stored float32 vector.
func (q *Query) dot(stored []byte) float64 {
	// With four sums, no addition waits for the one before.
	var a, b, c, d float32
	v := q.vector
	for ; len(v) >= 4 && len(stored) >= 16; v, stored = v[4:], stored[16:] {
		a += v[0] * floatAt(stored, 0)
		b += v[1] * floatAt(stored, 1)
		c += v[2] * floatAt(stored, 2)
		d += v[3] * floatAt(stored, 3)
	}
	for i, x := range v {
		a += x * floatAt(stored, i)
	}
	return mustBeFinite(float64(a + b + c + d))
}

func mustBeFinite(x float64) float64 {
	if !isFinite(x) {
		panic(container.Damaged("a stored vector is not finite"))
	}
	return x
}
