package vector

import "github.com/anole/anole/index/internal/container"

// Query is a vector made ready for search. It holds scratch memory, so it is
// not safe for concurrent use.
type Query struct {
	vector []float32
	codes  []byte
	scale  float32
	raw    []byte
	dots   [batch]int32
}

// NewQuery prepares v for a search of spaces, which may include nil. It fails
// if v does not fit them.
func NewQuery(name string, v []float32, spaces []*Space) (*Query, error) {
	if err := check(name, v, len(v)); err != nil {
		return nil, err
	}
	for _, s := range spaces {
		if s != nil && s.Dimensions != len(v) {
			return nil, check(name, v, s.Dimensions)
		}
	}
	q := &Query{vector: v, codes: make([]byte, strideOf(len(v))), raw: make([]byte, 4*len(v))}
	q.scale = quantize(q.codes, v)
	return q, nil
}

// dot multiplies the query by a stored float32 vector.
func (q *Query) dot(stored []byte) float64 {
	var sum float64
	for i, x := range q.vector {
		sum += float64(x) * float64(floatAt(stored, i))
	}
	return mustBeFinite(sum)
}

func mustBeFinite(x float64) float64 {
	if !isFinite(x) {
		panic(container.Damaged("a stored vector is not finite"))
	}
	return x
}
