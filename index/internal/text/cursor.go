package text

import (
	"encoding/binary"
	"math"

	"github.com/anole/anole/index/internal/container"
)

// exhausted is the chunk of a cursor that has passed its last posting.
const exhausted = math.MaxUint32

// cursor walks a list forwards. It reads postings in place without decoding their block, so to land in a block costs
// little more than to pass it.
type cursor struct {
	list
	// block is the first block that may still matter. The fields below describe it, unless size is zero.
	block int
	// size is the number of postings in the block, and at is the index of the current one.
	at, size uint
	// last is the chunk of the block's last posting.
	last        uint32
	chunks      chunkRow
	frequencies frequencyRow
	// widths are those of the block's rows.
	widths [blockRows]byte
	// To find a posting's positions, those of all postings before it in the block must be counted. These remember the
	// count so far: the first passed postings have passedGaps positions between them.
	passed, passedGaps uint
}

func newCursor(l list) *cursor { return &cursor{list: l} }

func (l *list) blockCount() int { return len(l.skips) / skipSize }

func (l *list) lastChunk(block int) uint32 {
	return binary.LittleEndian.Uint32(l.skips[block*skipSize:])
}

func (l *list) blockImpact(block int) impact { return readImpact(l.skips[block*skipSize+4:]) }

// skip passes the blocks that end before target, and reports whether any is left.
func (c *cursor) skip(target uint32) bool {
	for c.block < c.blockCount() {
		if c.lastChunk(c.block) >= target {
			return true
		}
		c.block++
		c.size = 0
	}
	return false
}

// seek moves to the first posting at or after target, and returns its chunk.
func (c *cursor) seek(target uint32) uint32 {
	if c.size == 0 || c.last < target {
		if !c.skip(target) {
			return exhausted
		}
		c.enter()
	}
	chunk := c.chunk()
	if chunk >= target {
		return chunk
	}
	// This is a binary search. The processor could not predict its branches, so the sign of a difference takes their
	// place: it is a mask that keeps the step if the chunk in the middle is below the target.
	at := c.at
	for n := c.size - 1 - at; n > 1; n -= n / 2 {
		at += n / 2 & uint((int64(c.chunks.get(at+n/2))-int64(target))>>63)
	}
	c.at = at + 1
	chunk = c.chunk()
	// This check makes every walk of a list end, whatever the file holds.
	if chunk < target || c.at >= c.size {
		panic(container.Damaged("a block of postings disagrees with its skip entry"))
	}
	return chunk
}

// enter moves to the first posting of the current block.
func (c *cursor) enter() {
	data := c.blocks
	if c.block > 0 {
		data = data[binary.LittleEndian.Uint32(c.skips[c.block*skipSize-placeSize:]):]
	}
	c.last = c.lastChunk(c.block)
	c.size = uint(min(blockSize, c.count-c.block*blockSize))
	c.at = 0
	c.passed = 0
	c.passedGaps = 0

	c.widths = [blockRows]byte(data)
	step, data := uvarint(data[blockRows:])
	unit, data := uvarint(data)
	c.chunks = chunkRow{heights: newPacked(data, c.widths[0]), step: uint32(step)}
	c.chunks.origin = c.last - c.chunks.get(c.size-1)
	multiples := newPacked(c.chunks.heights.after(c.size), c.widths[1])
	c.frequencies = frequencyRow{multiples: multiples, unit: uint32(unit)}
}

func (c *cursor) chunk() uint32 { return c.chunks.get(c.at) }

func (c *cursor) frequency() uint32 { return c.frequencies.get(c.at) }

// appendPositions appends the positions of the current posting, ascending.
func (c *cursor) appendPositions(dst []int) []int {
	counts := newPacked(c.frequencies.multiples.after(c.size), c.widths[2])
	gaps := newPacked(counts.after(c.size), c.widths[3])
	countAt := func(at uint) uint { return uint(counts.get(at) ^ usualPositions(c.frequencies.get(at))) }
	for ; c.passed < c.at; c.passed++ {
		c.passedGaps += countAt(c.passed)
	}
	count := countAt(c.at)
	if !isPossible(count, c.frequency(), gaps.width) {
		panic(container.Damaged("a term with the frequency %d has %d positions", c.frequency(), count))
	}

	position := 0
	for i := range count {
		position += int(gaps.get(c.passedGaps + i))
		dst = append(dst, position)
	}
	return dst
}

// isPossible reports whether a posting can have so many positions. A damaged count would otherwise turn the rest of
// the file into positions, which take up to 64 times as much memory.
func isPossible(positions uint, frequency, gapWidth uint32) bool {
	if gapWidth == 0 {
		return positions <= 1 // No two positions are the same.
	}
	// Each position adds to the frequency, until that is at its limit.
	if frequency < math.MaxUint16 {
		return positions <= uint(frequency)
	}
	return frequency == math.MaxUint16
}
