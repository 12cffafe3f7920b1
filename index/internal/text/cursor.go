package text

import (
	"encoding/binary"
	"math"

	"github.com/anole/anole/index/internal/container"
)

// exhausted is the chunk of a cursor that has passed its last posting.
const exhausted = math.MaxUint32

// cursor walks a list forwards. It decodes a block only when it has to land in
// it, and a frequency only when asked.
type cursor struct {
	list
	// block is the first block that may still matter. If decoded is set, chunks
	// holds its size chunks, and at is the current one.
	block          int
	decoded        bool
	at, size       int
	frequencies    []byte
	frequencyWidth uint
	// unread is the positions from posting unreadAt of the block on.
	unread   []byte
	unreadAt int
	chunks   [blockSize]uint32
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
		c.decoded = false
	}
	return false
}

// seek moves to the first posting at or after target, and returns its chunk.
func (c *cursor) seek(target uint32) uint32 {
	if !c.decoded || c.chunks[c.size-1] < target {
		if !c.skip(target) {
			return exhausted
		}
		c.decode()
	}
	at := c.at
	for c.chunks[at] < target {
		at++
	}
	c.at = at
	return c.chunks[at]
}

func (c *cursor) decode() {
	entry := c.skips[c.block*skipSize:]
	data := c.blocks[binary.LittleEndian.Uint32(entry[4:]):]
	width, packed := uint(data[0]), data[2:]
	c.size = min(blockSize, c.count-c.block*blockSize)
	var next uint64
	if c.block > 0 {
		next = uint64(c.lastChunk(c.block-1)) + 1
	}
	for i := range c.chunks[:c.size] {
		next += uint64(unpack(packed, uint(i), width)) + 1
		c.chunks[i] = uint32(next - 1)
	}
	// With this, chunks ascend and seek stops, whatever the file holds.
	if next-1 != uint64(c.lastChunk(c.block)) {
		panic(container.Damaged("a block of postings disagrees with its skip entry"))
	}
	c.frequencies, c.frequencyWidth = packed[(uint(c.size)*width+7)/8:], uint(data[1])
	c.unread, c.unreadAt = c.positions[binary.LittleEndian.Uint32(entry[8:]):], 0
	c.decoded, c.at = true, 0
}

func (c *cursor) frequency() uint32 { return unpack(c.frequencies, uint(c.at), c.frequencyWidth) }

// appendPositions appends the positions of the current posting, ascending.
func (c *cursor) appendPositions(dst []int) []int {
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
