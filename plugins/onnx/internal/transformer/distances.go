package transformer

import "math"

// MPNet's code fixes the number of buckets and the farthest distance, whatever config.json says.
const (
	distanceBuckets = 32
	farthest        = 128
)

// HasDistances reports whether attention has a bias for the distance between two tokens, as MPNet's does.
func (c Config) HasDistances() bool { return architectures[c.Type].distances != "" }

// Distances is a model's relative position bias.
type Distances struct {
	heads   int
	learned []float32
}

// Distances reads the bias of a model that has one.
func (r *Reader) Distances() Distances {
	return Distances{r.config.Heads, r.Tensor(r.names.distances, distanceBuckets, r.config.Heads)}
}

// Bias is what a head adds to a token's attention to another, which is so many places after it.
func (d Distances) Bias(head, distance int) float32 { return d.learned[bucket(distance)*d.heads+head] }

// bucket groups the distances from a token to the one that it attends to. Each
// direction has a bucket for each short distance, then ever wider ones.
func bucket(distance int) int {
	const side, exact = distanceBuckets / 2, distanceBuckets / 4
	n := max(distance, -distance)
	if n >= exact {
		n = min(side-1, exact+int(math.Log2(float64(n)/exact)/math.Log2(farthest/exact)*(side-exact)))
	}
	if distance > 0 {
		n += side
	}
	return n
}
