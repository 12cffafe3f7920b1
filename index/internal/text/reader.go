package text

import (
	"encoding/binary"

	"github.com/bits-and-blooms/bitset"
	"github.com/blevesearch/vellum"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/internal/analysis"
)

// Reader is the text of one segment. Everything that reads it, Open included,
// must run under [container.Guard].
type Reader struct {
	manifest          Manifest
	languages         []*analysis.Language
	terms             *vellum.FST
	words             words
	lengths, postings []byte
}

// Open reads the text of a segment that has so many chunks.
func Open(f *container.File, manifest Manifest, chunks int) (*Reader, error) {
	r := &Reader{
		manifest: manifest,
		lengths:  f.Bytes(lengthsSection),
		postings: f.Bytes(postingsSection),
		words:    words{f.Bytes(lettersSection), f.Bytes(placesSection), f.Bytes(spellingsSection)},
	}
	if int(r.chunks()) != chunks {
		return nil, container.Damaged("%d lengths for %d chunks", r.chunks(), chunks)
	}
	for _, use := range manifest.Languages {
		language := analysis.Lookup(use.Name)
		if language == nil {
			return nil, container.Damaged("unknown language %q", use.Name)
		}
		r.languages = append(r.languages, language)
	}
	var err error
	r.terms, err = vellum.Load(f.Bytes(termsSection))
	if err != nil {
		return nil, container.Damaged("terms: %v", err)
	}
	return r, nil
}

func (r *Reader) chunks() uint32 { return uint32(len(r.lengths) / 2) }

func (r *Reader) length(chunk uint32) uint16 {
	return binary.LittleEndian.Uint16(r.lengths[2*int(chunk):])
}

// list is the postings of one term. The zero list is empty.
type list struct {
	count int
	// skips is a whole number of entries. The place that the last one lacks overlaps blocks, and is never read.
	skips, blocks []byte
}

// list returns the postings of a stem. language is an index into the reader's languages.
func (r *Reader) list(language int, stem string) list {
	offset, ok, err := r.terms.Get([]byte(termKey(language, stem)))
	if err != nil {
		panic(container.Damaged("terms: %v", err))
	}
	if !ok {
		return list{}
	}
	count, data := uvarint(r.postings[offset:])
	if count == 0 || count > uint64(r.chunks()) {
		panic(container.Damaged("a term is in %d of %d chunks", count, r.chunks()))
	}
	end := (count + blockSize - 1) / blockSize * skipSize
	return list{count: int(count), skips: data[:end], blocks: data[end-placeSize:]}
}

// Segment is a [Reader] together with its dead chunks, those of deleted documents, which statistics must leave out.
type Segment struct {
	*Reader
	dead *bitset.BitSet
	// live and liveLength are the number and total length of the other chunks.
	live       int
	liveLength uint64
}

// Without returns the segment as it is once the dead chunks are taken out.
func (r *Reader) Without(dead *bitset.BitSet) Segment {
	s := Segment{Reader: r, dead: dead, live: int(r.chunks()), liveLength: r.manifest.Length}
	for chunk, ok := dead.NextSet(0); ok; chunk, ok = dead.NextSet(chunk + 1) {
		s.live--
		s.liveLength -= uint64(r.length(uint32(chunk)))
	}
	return s
}

// exactCountUpTo is the longest list whose live postings are counted. In longer
// ones the dead change little, and counting would cost more than the search.
const exactCountUpTo = 8 * blockSize

// liveCount returns the number of live chunks in a list.
func (s Segment) liveCount(l list) int {
	if l.count == 0 || s.live == int(s.chunks()) {
		return l.count
	}
	if l.count > exactCountUpTo {
		// The estimate takes the dead chunks to be spread evenly, and rounds up.
		return (l.count*s.live + int(s.chunks()) - 1) / int(s.chunks())
	}
	n := 0
	c := newCursor(l)
	for chunk := c.seek(0); chunk != exhausted; chunk = c.seek(chunk + 1) {
		if !s.dead.Test(uint(chunk)) {
			n++
		}
	}
	return n
}
