package kernel

import (
	"encoding/binary"
	"math"
)

// A packed matrix is a sequence of panels. Each has the int8 weights of one strip, which is 16 outputs, in lines of 64
// bytes. A line covers one quad, which is 4 inputs, because a processor multiplies and adds four bytes at once:
//
//	line 0   inputs 0 to 3 of output 0, the same inputs of output 1, and so on to output 15
//	line 1   inputs 4 to 7 of output 0, ...
//
// Three lines of floats end the panel: the sum of each output's weights, their scale, and its bias. Every set of
// kernels reads this one layout from start to end.
const (
	strip = 16
	quad  = 4
	line  = strip * quad

	sumsAt, scalesAt, biasesAt, termsSize = 0, line, 2 * line, 3 * line
)

// laneLimit bounds the sum of the positive weights that share a 16-bit lane, and the sum of the negative ones.
// AVX2 adds eight products in such a lane: those of the first two weights of each quad in a strip, or of the last two.
// No code exceeds 255, so the lane cannot overflow, and every processor gets the same exact sums.
const laneLimit = math.MaxInt16 / math.MaxUint8

// Matrix is a layer's packed weights and biases.
type Matrix struct {
	// Inputs and Outputs are multiples of [Align].
	Inputs, Outputs int
	Panels          []byte
}

// PackedSize is the length of a matrix's panels.
func PackedSize(inputs, outputs int) int { return outputs / strip * (inputs*strip + termsSize) }

// Pack quantizes a matrix, given as one row of weights and one bias for each output.
func Pack(weights, biases []float32) Matrix {
	m := Matrix{Inputs: len(weights) / len(biases), Outputs: len(biases)}
	m.Panels = make([]byte, PackedSize(m.Inputs, m.Outputs))
	quantized := make([]int8, m.Inputs)
	for output, bias := range biases {
		scale := quantizeWeights(quantized, weights[output*m.Inputs:][:m.Inputs])
		column := m.Panels[PackedSize(m.Inputs, output)+output%strip*quad:]
		sum := 0
		for i, weight := range quantized {
			column[i/quad*line+i%quad] = byte(weight)
			sum += int(weight)
		}
		terms := column[m.Inputs*strip:]
		binary.LittleEndian.PutUint32(terms[sumsAt:], math.Float32bits(float32(sum)))
		binary.LittleEndian.PutUint32(terms[scalesAt:], math.Float32bits(scale))
		binary.LittleEndian.PutUint32(terms[biasesAt:], math.Float32bits(bias))
	}
	return m
}

// quantizeWeights rounds a row to whole multiples of the finest scale that keeps to laneLimit, and returns the scale.
func quantizeWeights(quantized []int8, row []float32) float32 {
	// A row of zeros still needs a scale, and one weight alone must fit in a byte.
	scale := max(fullestLane(row)/(laneLimit-1), 1e-30)
	for {
		for i, weight := range row {
			quantized[i] = int8(math.RoundToEven(float64(weight / scale)))
		}
		if fullestLane(quantized) <= laneLimit {
			return scale
		}
		scale *= 1.01 // Too many of a lane's weights were rounded up.
	}
}

// fullestLane returns the greatest sum of weights that share a lane and a sign.
func fullestLane[T int8 | float32](row []T) float32 {
	var fullest float64
	for start := 0; start < len(row); start += strip {
		for _, first := range [...]int{start, start + 2} {
			var sum, sizes float64
			for i := first; i < start+strip; i += quad {
				a := float64(row[i])
				b := float64(row[i+1])
				sum += a + b
				sizes += math.Abs(a) + math.Abs(b)
			}
			fullest = max(fullest, (sizes+math.Abs(sum))/2)
		}
	}
	return float32(fullest)
}

// A step dequantizes a row. Each code, which is a quantized value, stands for size * (code + offset).
type step struct{ size, offset float32 }

// Block is the quantized inputs of a product, with a row for each of a few tokens. Each row has a scale of its own,
// so that a token's result depends on no other row.
type Block struct {
	set *Set
	// codes has tiles of rows. In a tile, a strip of each row comes before the next strip of any.
	codes []byte
	steps []step
}

// tilesInBlock makes a block long enough to pay for reading the weights, and short enough to stay in the cache.
const tilesInBlock = 16

// NewBlock returns a block for rows of up to the given length.
func (s *Set) NewBlock(longest int) *Block {
	rows := tilesInBlock * s.tileRows
	return &Block{set: s, codes: make([]byte, rows*longest), steps: make([]step, rows)}
}

// Rows is the most rows that the block holds.
func (b *Block) Rows() int { return len(b.steps) }

// Share returns how many rows to take at a time, so that the last block of a text is not much shorter than the others.
func (b *Block) Share(rows int) int {
	blocks := RoundUp(rows, b.Rows()) / b.Rows()
	return RoundUp(RoundUp(rows, blocks)/blocks, b.set.tileRows)
}

// Put quantizes x as a row of the block.
func (b *Block) Put(row int, x []float32, extent Extent) {
	s := b.set
	size := max((extent.high-extent.low)/math.MaxUint8, 1e-30)
	// Zero gets an exact code, because most outputs of an activation are at or near zero.
	zero := float32(math.RoundToEven(float64(-extent.low / size)))
	if s.signedCodes {
		zero += math.MinInt8
	}
	b.steps[row] = step{size, -zero}
	inTile := row % s.tileRows
	tile := b.codes[(row-inTile)*len(x):][:s.tileRows*len(x)]
	s.round(tile[inTile*strip:], s.tileRows*strip, mustBePadded(x), 1/size, zero)
}

// Multiply applies a matrix to the first rows of the block, and writes the results to a table from the given row on.
func (b *Block) Multiply(out *Table, firstRow, rows int, m Matrix) {
	s := b.set
	rows = RoundUp(rows, s.tileRows)
	codes := b.codes[:rows*m.Inputs]
	values := out.area(firstRow, rows, 0, m.Outputs)
	size := PackedSize(m.Inputs, s.tileColumns)
	// The kernel prefetches the next panels at a pace that finishes just as the last tile is done.
	tiles := rows / s.tileRows
	prefetchStep := min(line, RoundUp(strip*strip, tiles)/tiles)
	for first := 0; first < m.Outputs; first += s.tileColumns {
		panels := m.Panels[PackedSize(m.Inputs, first):][:size]
		columns := values[out.index(0, first):]
		s.product(columns, out.stride, out.stripStride, codes, b.steps[:rows], panels, m.Inputs, prefetchStep)
	}
}
