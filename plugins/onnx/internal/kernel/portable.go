package kernel

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/anole/anole/internal/simd"
)

// portable has tiles of one row and one strip.
var portable = &Set{
	Level:    simd.Portable,
	tileRows: 1, tileColumns: strip, attentionRows: 1, attentionColumns: strip,
	product: product, round: round, extent: extent, gelu: gelu, relu: relu, residual: residual, affine: affine,
	transpose: transpose, score: score, softmax: softmax, mix: mix,
}

// product writes one strip of outputs for each row of codes. [Set] explains its arguments.
func product(out []float32, stride, _ int, codes []byte, steps []step, panel []byte, depth, _ int) {
	term := func(at int) float32 {
		return math.Float32frombits(binary.LittleEndian.Uint32(panel[depth*strip+at:]))
	}
	for row, step := range steps {
		var sums [strip]int32
		for at := 0; at < depth; at += quad {
			c := (*[quad]byte)(codes[row*depth+at:])
			w := (*[line]byte)(panel[at*strip:])
			c0, c1, c2, c3 := int32(c[0]), int32(c[1]), int32(c[2]), int32(c[3])
			for i := range sums {
				sums[i] += c0*int32(int8(w[4*i])) + c1*int32(int8(w[4*i+1])) +
					c2*int32(int8(w[4*i+2])) + c3*int32(int8(w[4*i+3]))
			}
		}
		for i, sum := range sums {
			centred := fused(step.offset, term(sumsAt+4*i), float32(sum))
			out[row*stride+i] = fused(centred*term(scalesAt+4*i), step.size, term(biasesAt+4*i))
		}
	}
}

// fused is a*b + c with no rounding of the product, as the assembly has it.
func fused(a, b, c float32) float32 { return float32(float64(a)*float64(b) + float64(c)) }

// round writes the nearest byte to each x*factor + zero, in strips that are stride apart.
func round(codes []byte, stride int, x []float32, factor, zero float32) {
	for i, value := range x {
		code := math.RoundToEven(float64(fused(value, factor, zero)))
		codes[i/strip*stride+i%strip] = byte(min(max(code, 0), math.MaxUint8))
	}
}

// extent returns the least and the greatest of zero and the values of x. The kernels that change x return the same for
// its new values.
func extent(x []float32) Extent {
	return Extent{min(0, slices.Min(x)), max(0, slices.Max(x))}
}

func gelu(x []float32) Extent {
	for i, value := range x {
		x[i] = value * float32(1+math.Erf(float64(value)/math.Sqrt2)) / 2
	}
	return extent(x)
}

func relu(x []float32) Extent {
	for i, value := range x {
		x[i] = max(value, 0)
	}
	return extent(x)
}

// residual sets x to x*factors + change, and returns the sums of the new values and of their squares.
func residual(x, factors, change []float32) (sum, squares float32) {
	for i := range x {
		x[i] = fused(x[i], factors[i], change[i])
		sum += x[i]
		squares += x[i] * x[i]
	}
	return sum, squares
}

// affine sets x to (x*factor + offset)*scale + shift.
func affine(x, scale, shift []float32, factor, offset float32) Extent {
	for i := range x {
		x[i] = fused(fused(x[i], factor, offset), scale[i], shift[i])
	}
	return extent(x)
}

// transpose makes a column of each strip of from, in rows that are as wide as a tile.
func transpose(to, from []float32) {
	for i, value := range from {
		to[i%strip*strip+i/strip] = value
	}
}

// score fills a row of scores for each key. Queries have a row for each dimension, and a column each. The first key's
// scores start from the end of bias, and each later key's from one place before that.
func score(scores, keys []float32, stripStride int, queries, bias []float32) {
	depth := len(queries) / strip
	for key := range len(scores) / strip {
		sums := [strip]float32(bias[len(bias)-strip-key:])
		for d := range depth {
			factor := keys[d/strip*stripStride+key*strip+d%strip]
			for i, value := range (*[strip]float32)(queries[d*strip:]) {
				sums[i] += factor * value
			}
		}
		copy(scores[key*strip:], sums[:])
	}
}

// softmax turns each column of scores, which are powers of two, into weights. It leaves them to be multiplied by the
// column's entry of inverses, after which they add up to one.
func softmax(scores, inverses []float32) {
	for column := range strip {
		peak := scores[column]
		for i := column; i < len(scores); i += strip {
			peak = max(peak, scores[i])
		}
		var total float32
		for i := column; i < len(scores); i += strip {
			scores[i] = float32(math.Exp(math.Ln2 * float64(scores[i]-peak)))
			total += scores[i]
		}
		inverses[column] = 1 / total
	}
}

// mix writes a row for each of the inverses: the rows of values, weighted by a column of weights and by that inverse.
func mix(out []float32, stride int, weights, values []float32, _ int, inverses []float32) {
	for query, inverse := range inverses {
		var sums [strip]float32
		for at := 0; at < len(weights); at += strip {
			weight := weights[at+query]
			for i, value := range (*[strip]float32)(values[at:]) {
				sums[i] += weight * value
			}
		}
		for i, sum := range sums {
			out[query*stride+i] = sum * inverse
		}
	}
}
