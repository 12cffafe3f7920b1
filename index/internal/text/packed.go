package text

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// widthOf returns the number of bits that the greatest of the values needs.
func widthOf(values []uint32) uint {
	var all uint32
	for _, v := range values {
		all |= v
	}
	return uint(bits.Len32(all))
}

// appendPacked appends the values at width bits each, lowest bit first.
func appendPacked(dst []byte, values []uint32, width uint) []byte {
	var pending uint64
	var n uint
	for _, v := range values {
		pending |= uint64(v) << n
		for n += width; n >= 8; n -= 8 {
			dst = append(dst, byte(pending))
			pending >>= 8
		}
	}
	if n > 0 {
		dst = append(dst, byte(pending))
	}
	return dst
}

// packed is what appendPacked wrote, and at least packPadding bytes more.
type packed struct {
	data        []byte
	width, mask uint32
}

func newPacked(data []byte, width byte) packed {
	return packed{data: data, width: uint32(width), mask: 1<<width - 1}
}

func (p *packed) get(i uint) uint32 {
	bit := i * uint(p.width)
	return uint32(binary.LittleEndian.Uint64(p.data[bit/8:bit/8+8:bit/8+8])>>(bit%8)) & p.mask
}

// after returns the bytes that follow a row of so many values.
func (p *packed) after(values uint) []byte { return p.data[(values*uint(p.width)+7)/8:] }

// chunkRow stores ascending chunk numbers as their heights above a straight line, which take few bits. For example, 10,
// 22 and 30 are 0, 2 and 0 above the line that has the origin 10 and the step 10. The origin may lie below zero, which
// the wrapping of unsigned sums takes care of.
type chunkRow struct {
	heights      packed
	origin, step uint32
}

func (r *chunkRow) get(i uint) uint32 { return r.origin + uint32(i)*r.step + r.heights.get(i) }

// toHeights replaces chunks by their heights above a line that is parallel to the one from the
// first to the last, and returns its step. The origin need not be stored, as it follows from the last chunk.
func toHeights(chunks []uint32) (step uint32) {
	last := len(chunks) - 1
	if last > 0 {
		step = (chunks[last] - chunks[0]) / uint32(last)
	}
	origin := int64(chunks[0])
	for i, chunk := range chunks {
		origin = min(origin, int64(chunk)-int64(i)*int64(step))
	}
	for i := range chunks {
		chunks[i] -= uint32(origin) + uint32(i)*step
	}
	return step
}

// frequencyRow has frequencies as multiples of a unit. They are sums of a few weights, so they often share one.
type frequencyRow struct {
	multiples packed
	unit      uint32
}

func (r *frequencyRow) get(i uint) uint32 { return (r.multiples.get(i) + 1) * r.unit }

// toMultiples replaces frequencies by what a [frequencyRow] stores, and returns their greatest common divisor.
func toMultiples(frequencies []uint32) (unit uint32) {
	unit = slices.Min(frequencies)
	for _, f := range frequencies {
		for f%unit != 0 {
			f, unit = unit, f%unit
		}
	}
	for i := range frequencies {
		frequencies[i] = frequencies[i]/unit - 1
	}
	return unit
}
