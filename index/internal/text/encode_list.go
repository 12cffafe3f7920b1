package text

import (
	"encoding/binary"

	"github.com/anole/anole/index/internal/container"
)

// listEncoder turns the postings of one term after another into blocks.
type listEncoder struct {
	lengths []byte
	// head, skips and blocks are the parts of the current list.
	head, skips, blocks []byte
	// These are the rows of the current block.
	chunks, frequencies, counts, gaps []uint32
}

// write encodes a list from the postings of a [term].
func (e *listEncoder) write(out *container.Writer, postings []byte) {
	e.skips = e.skips[:0]
	e.blocks = e.blocks[:0]
	var count, chunk uint32
	for len(postings) > 0 {
		bound := noImpact()
		for ; len(postings) > 0 && len(e.chunks) < blockSize; count++ {
			gap, frequency, positions, rest := nextPosting(postings)
			postings = rest
			chunk += gap
			e.add(chunk, frequency, positions)
			bound.include(frequency, uint32(binary.LittleEndian.Uint16(e.lengths[2*int(chunk):])))
		}
		e.endBlock()
		e.skips = binary.LittleEndian.AppendUint32(e.skips, chunk)
		e.skips = bound.append(e.skips)
		e.skips = binary.LittleEndian.AppendUint32(e.skips, uint32(len(e.blocks)))
	}
	e.head = binary.AppendUvarint(e.head[:0], uint64(count))
	out.Append(e.head)
	out.Append(e.skips[:len(e.skips)-placeSize])
	out.Append(e.blocks)
}

// add puts a posting in the rows of the current block.
func (e *listEncoder) add(chunk, frequency uint32, positions []byte) {
	var count uint32
	for ; len(positions) > 0; count++ {
		var gap uint64
		gap, positions = uvarint(positions)
		e.gaps = append(e.gaps, uint32(gap))
	}
	e.chunks = append(e.chunks, chunk)
	e.frequencies = append(e.frequencies, frequency)
	e.counts = append(e.counts, count^usualPositions(frequency))
}

// endBlock packs the rows, and empties them.
func (e *listEncoder) endBlock() {
	start := len(e.blocks)
	e.blocks = append(e.blocks, make([]byte, blockRows)...)
	e.blocks = binary.AppendUvarint(e.blocks, uint64(toHeights(e.chunks)))
	e.blocks = binary.AppendUvarint(e.blocks, uint64(toMultiples(e.frequencies)))
	for i, row := range [blockRows]*[]uint32{&e.chunks, &e.frequencies, &e.counts, &e.gaps} {
		width := widthOf(*row)
		e.blocks[start+i] = byte(width)
		e.blocks = appendPacked(e.blocks, *row, width)
		*row = (*row)[:0]
	}
}

// nextPosting reads one posting of a [term].
func nextPosting(data []byte) (gap, frequency uint32, positions, rest []byte) {
	g, data := uvarint(data)
	f, data := uvarint(data)
	size, data := uvarint(data)
	return uint32(g), uint32(f), data[:size], data[size:]
}
