// Package text is the part of a segment that finds chunks by their words.
//
//	text/lengths    each chunk's weighted length (u16)
//	text/terms      FST from a language's number and a stem to a place in postings
//	text/words/...  each unstemmed word and its count, to correct typos and find compounds
//	text/postings   a list for each term
//	text/positions  for each posting: its size in bytes, then the gaps between
//	                its positions as a primary token (all uvarint)
//
// A list is:
//
//	count, place in positions (uvarint), the impact of the whole list
//	for each block: last chunk (u32), place of the block (u32),
//	                place of its positions (u32), impact
//	for each block: two bit widths (u8), then up to 128 chunks and as many
//	                frequencies, bit-packed
//
// Chunks count from the end of the block before, and not each from the last.
// That takes about five more bits a posting, and lets a search read any posting
// without decoding its block.
//
// Fields share one list: a frequency is the sum of the weights of a term's
// occurrences, which is BM25F in its simple form. A chunk has one language, so
// the lists of a word in two languages never overlap, and each language can be
// searched on its own.
package text

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const (
	lengthsSection   = "text/lengths"
	termsSection     = "text/terms"
	lettersSection   = "text/words/letters"
	placesSection    = "text/words/places"
	spellingsSection = "text/words/spellings"
	postingsSection  = "text/postings"
	positionsSection = "text/positions"

	blockSize  = 128
	impactSize = 4
	skipSize   = 12 + impactSize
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

// impact bounds the scores of some postings. BM25's f/(f+a+b*length) equals
// 1/(1+a/f+b*length/f), so the greatest f and the least length/f give a bound
// that holds whatever the corpus's mean length comes to be.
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

func widthOf(values []uint32) uint {
	var all uint32
	for _, v := range values {
		all |= v
	}
	return uint(bits.Len32(all))
}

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
	data  []byte
	width uint
}

func (p packed) get(i uint) uint32 {
	bit := i * p.width
	return uint32(binary.LittleEndian.Uint64(p.data[bit/8:bit/8+8:bit/8+8]) >> (bit % 8) & (1<<(p.width&63) - 1))
}

// uvarint reads a number and returns the rest. On bad data it indexes out of
// range, which the caller's guard reports.
func uvarint(data []byte) (uint64, []byte) {
	if data[0] < 0x80 {
		return uint64(data[0]), data[1:]
	}
	v, n := binary.Uvarint(data)
	_ = data[n-1]
	return v, data[n:]
}
