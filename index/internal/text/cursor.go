package text

import (
	"encoding/binary"
	"math"

	"github.com/anole/anole/index/internal/container"
)

// exhausted is the chunk of a cursor that has passed its last posting.
const exhausted = math.MaxUint32

// cursor walks a list forwards. It reads postings where they lie: nothing is
// decoded, so to land in a block costs little more than to pass it.
type cursor struct {
	list
	// block is the first block that may still matter. Unless size is zero, the
	// fields below describe it, and at is the current one of its size postings.
	block    int
	at, size uint
	// A posting's chunk is base plus its offset. last is that of the last one.
	base, last           uint32
	offsets, frequencies packed
	// unread is the positions from posting unreadAt of the block on, or nil.
	unread   []byte
	unreadAt uint
}

func newCursor(l list) *cursor { return &cursor{list: l} }

func (l *list) blockCount() int { return len(l.skips) / skipSize }

func (l *list) lastChunk(block int) uint32 {
	return binary.LittleEndian.Uint32(l.skips[block*skipSize:])
}

func (l *list) blockImpact(block int) impact { return readImpact(l.skips[block*skipSize+12:]) }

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
	// A binary search by arithmetic, because its branches cannot be predicted.
	at, offsets, want := c.at, c.offsets, int64(target-c.base)
	for n := c.size - 1 - at; n > 1; n -= n / 2 {
		at += n / 2 & uint((int64(offsets.get(at+n/2))-want)>>63)
	}
	c.at = at + 1
	// With this, every walk of a list ends, whatever the file holds.
	if chunk = c.chunk(); chunk < target || c.at >= c.size {
		panic(container.Damaged("a block of postings disagrees with its skip entry"))
	}
	return chunk
}

func (c *cursor) enter() {
	data := c.blocks[binary.LittleEndian.Uint32(c.skips[c.block*skipSize+4:]):]
	c.at, c.size, c.unread = 0, uint(min(blockSize, c.count-c.block*blockSize)), nil
	c.base, c.last = 0, c.lastChunk(c.block)
	if c.block > 0 {
		c.base = c.lastChunk(c.block-1) + 1
	}
	c.offsets = packed{data[2:], uint(data[0])}
	c.frequencies = packed{data[2+(c.size*c.offsets.width+7)/8:], uint(data[1])}
}

func (c *cursor) chunk() uint32 { return c.base + c.offsets.get(c.at) }

func (c *cursor) frequency() uint32 { return c.frequencies.get(c.at) }

// appendPositions appends the positions of the current posting, ascending.
func (c *cursor) appendPositions(dst []int) []int {
	if c.unread == nil {
		c.unread, c.unreadAt = c.positions[binary.LittleEndian.Uint32(c.skips[c.block*skipSize+8:]):], 0
	}
	size, data := uvarint(c.unread)
	for ; c.unreadAt < c.at; c.unreadAt++ {
		c.unread = data[size:]
		size, data = uvarint(c.unread)
	}
	position := 0
	for data = data[:size]; len(data) > 0; {
		var gap uint64
		gap, data = uvarint(data)
		position += int(gap)
		dst = append(dst, position)
	}
	return dst
}
