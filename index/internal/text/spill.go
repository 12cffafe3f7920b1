package text

import (
	"encoding/binary"
	"slices"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/internal/dirmode"
)

// The scratch file is a series of pieces. Each has some postings of one term, then their size and the end of the
// term's previous piece (u64 each). The pieces of a term thus form a chain, and it remembers only the last.
const (
	scratchSection = "pieces"
	pieceTrailer   = 16
	// minPiece keeps rare terms in memory, where they cost little beside their names.
	minPiece = 64
)

// Held returns how many bytes of postings a spill would take out of memory.
func (b *Builder) Held() int { return b.held }

// Spill moves postings to a scratch file, which the first call creates at path
// plus ".tmp". It changes nothing in what Finish writes.
func (b *Builder) Spill(path string, mode dirmode.Mode) (err error) {
	if b.scratch == nil {
		b.scratch, err = container.Create(path, 0, mode)
		if err != nil {
			return err
		}
		b.scratch.Begin(scratchSection)
	}

	var trailer [pieceTrailer]byte
	for _, t := range b.long {
		binary.LittleEndian.PutUint64(trailer[:], uint64(len(t.postings)))
		binary.LittleEndian.PutUint64(trailer[8:], t.spilled)
		b.scratch.Append(t.postings)
		if _, err := b.scratch.Write(trailer[:]); err != nil {
			return err
		}
		t.postings = nil
		t.spilled = uint64(b.scratch.Len())
	}
	b.long = b.long[:0]
	b.held = 0
	return nil
}

// Discard removes the scratch file, if there is one.
func (b *Builder) Discard() {
	if b.scratch != nil {
		b.scratch.Discard()
		b.scratch = nil
	}
}

// pieceJoiner joins the pieces of one term after another.
type pieceJoiner struct {
	scratch, joined []byte
	pieces          [][]byte
}

// postings returns all that a term has. They are valid until the next call.
func (g *pieceJoiner) postings(t *term) []byte {
	if t.spilled == 0 {
		return t.postings
	}
	g.pieces = append(g.pieces[:0], t.postings)
	for end := t.spilled; end > 0; {
		trailer := end - pieceTrailer
		size := binary.LittleEndian.Uint64(g.scratch[trailer:])
		g.pieces = append(g.pieces, g.scratch[trailer-size:trailer])
		end = binary.LittleEndian.Uint64(g.scratch[trailer+8:])
	}

	g.joined = g.joined[:0]
	for _, piece := range slices.Backward(g.pieces) {
		g.joined = append(g.joined, piece...)
	}
	return g.joined
}
