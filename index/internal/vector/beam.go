package vector

import (
	"math"
	"math/bits"
)

// A node is a row and its score in one number, so that one comparison tells which of two is better. The upper half has
// the score. Then comes the row, inverted so that the earlier row wins a tie. The lowest two bits are flags.
type node uint64

const (
	// expanded marks a node whose links have been followed.
	expanded node = 1 << iota
	// barred marks a node that the filter excludes. A walk may pass through it, but does not return it.
	barred

	// maxGraphRows is what the bits of a node leave room for.
	maxGraphRows = 1 << 30
)

func newNode(row uint32, score float32) node {
	b := math.Float32bits(score)
	// Flipping the sign bit of a positive float, or all bits of a negative one, makes floats sort as integers.
	b ^= uint32(int32(b)>>31) | 1<<31
	return node(b)<<32 | node(^row<<2)
}

func (n node) row() uint32 { return ^uint32(n) >> 2 }

func (n node) score() float32 {
	b := uint32(n >> 32)
	return math.Float32frombits(b ^ (uint32(int32(^b)>>31) | 1<<31))
}

// beam is the best nodes that a walk has seen, best first. One sorted list is
// quicker than the usual two heaps at the widths that are worth a walk.
type beam struct {
	nodes []node
	// room is how many more nodes it takes until it is full. Barred nodes take
	// none, so a filter lengthens the beam by just as much as it must.
	room int
	// floor is what a node must beat to get in: the worst node of a full beam, and otherwise 0.
	floor node
	// next is at or before the first node that is not expanded.
	next int
}

func (b *beam) reset(width int) { *b = beam{nodes: b.nodes[:0], room: width} }

// insert adds a node that is above the floor.
func (b *beam) insert(n node) {
	// The processor cannot predict these comparisons, so this binary search has no branch.
	at := 0
	for size := len(b.nodes); size > 0; size /= 2 {
		_, better := bits.Sub64(uint64(n), uint64(b.nodes[at+size/2]), 0)
		at += (size - size/2) & -int(better)
	}
	b.nodes = append(b.nodes, 0)
	copy(b.nodes[at+1:], b.nodes[at:])
	b.nodes[at] = n
	b.next = min(b.next, at)
	if n&barred != 0 {
		return
	}

	last := len(b.nodes) - 1
	if b.room > 0 {
		b.room--
	} else {
		last-- // The beam was full, so its worst node drops out.
	}
	if b.room > 0 {
		return
	}
	for b.nodes[last]&barred != 0 {
		last--
	}
	b.floor = b.nodes[last]
	b.nodes = b.nodes[:last+1]
}

// pop marks the best node that is not yet expanded, and returns its row.
func (b *beam) pop() (row uint32, ok bool) {
	for ; b.next < len(b.nodes); b.next++ {
		n := b.nodes[b.next]
		if n&expanded == 0 {
			b.nodes[b.next] |= expanded
			return n.row(), true
		}
	}
	return 0, false
}
