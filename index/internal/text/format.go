// Package text is the part of a segment that finds chunks by their words. A [Builder] writes it, and [NewQuery] and
// [Query.Top] search it. Its sections are:
//
//	text/lengths    each chunk's weighted length (u16)
//	text/terms      FST from a language's number and a stem to a place in postings
//	text/words/...  each unstemmed word and its count, to correct typos and find compounds
//	text/postings   a list for each term
//
// A list is:
//
//	its number of postings (uvarint)
//	a skip entry for each block: its last chunk (u32), its impact, and the place
//	    of the next block (u32), which the last entry does without
//	the blocks
//
// A block has up to 128 postings. It is four bit widths (u8), a step and a unit
// (uvarint), and then four rows of numbers, each bit-packed at its width:
//
//	chunks       how far each posting's chunk lies above a line that rises by the step
//	frequencies  each posting's frequency in units, less one
//	counts       each posting's number of positions, XOR [usualPositions]
//	gaps         the gaps between each posting's positions as a primary token
//
// Chunks are stored as distances from a line, and not as gaps from one to the next. That takes about three
// more bits a posting, and lets a search read any posting without decoding its block.
//
// Fields share one list: a frequency is the sum of the weights of a term's
// occurrences, which is BM25F in its simple form. A chunk has one language, so
// the lists of a word in two languages never overlap, and each language can be
// searched on its own.
package text

import (
	"encoding/binary"
	"math"

	"github.com/anole/anole/internal/bm25"
)

const (
	lengthsSection   = "text/lengths"
	termsSection     = "text/terms"
	lettersSection   = "text/words/letters"
	placesSection    = "text/words/places"
	spellingsSection = "text/words/spellings"
	postingsSection  = "text/postings"

	// blockSize is the most postings in a block.
	blockSize = 128
	// These are the sizes in bytes of a skip entry and its parts.
	impactSize = 4
	placeSize  = 4
	skipSize   = 4 + impactSize + placeSize
	// blockRows is the number of a block's packed rows, and so of the widths that it starts with.
	blockRows = 4
	// packPadding ends the postings, so that any value can be read with one
	// eight-byte load.
	packPadding = 8
)

// Manifest describes the text of a segment.
type Manifest struct {
	// Languages are in the order of their numbers.
	Languages []LanguageUse `json:"languages"`
	// Length is the sum of the chunks' lengths.
	Length uint64 `json:"length"`
}

// LanguageUse counts the chunks that were analysed in one language.
type LanguageUse struct {
	Name   string `json:"name"`
	Chunks int    `json:"chunks"`
}

// An impact bounds the scores of a block's postings, so that a search can skip a block that cannot matter. The best
// score itself cannot be stored, since it depends on the mean length of all chunks, which changes. But for a frequency
// f, BM25's f/(f+a+b*length) equals 1/(1+a/f+b*length/f). So the greatest f and the least length/f give a bound for any
// a and b.
type impact struct {
	frequency uint16
	// ratio is length/f in units of 1/ratioUnit, rounded down.
	ratio uint16
}

const ratioUnit = 16

func noImpact() impact { return impact{ratio: math.MaxUint16} }

func (m *impact) include(frequency, length uint32) {
	m.frequency = max(m.frequency, uint16(frequency))
	m.ratio = uint16(min(uint32(m.ratio), length*ratioUnit/frequency))
}

func (m impact) append(dst []byte) []byte {
	return binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(dst, m.frequency), m.ratio)
}

func readImpact(data []byte) impact {
	return impact{binary.LittleEndian.Uint16(data), binary.LittleEndian.Uint16(data[2:])}
}

// usualPositions is the number of positions of a term that occurs only as a word of the body. A block stores
// how its postings differ from that, which takes no bits at all if none does.
func usualPositions(frequency uint32) uint32 { return frequency / uint32(bm25.Body) }

// uvarint reads a number and returns the rest. On bad data it indexes out of
// range, which the caller's guard reports.
func uvarint(data []byte) (uint64, []byte) {
	if data[0] < 0x80 {
		return uint64(data[0]), data[1:]
	}
	v, n := binary.Uvarint(data)
	_ = data[n-1] // This panics if the number is malformed, since n is then not positive.
	return v, data[n:]
}
