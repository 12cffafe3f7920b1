package index

import (
	"encoding/binary"
	"encoding/json"
	"sort"
	"time"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/internal/corpus"
)

const (
	documentsSection  = "documents"
	attributesSection = "attributes"
	// An entry is a document's key (u64), its first chunk (u32), and the offset of its attributes (u64).
	entrySize    = 20
	firstChunkAt = 8
	attributesAt = 12
)

// documents ties a segment's chunks to their documents. Its reading methods
// must run under [container.Guard].
type documents struct {
	entries, attributes []byte
	chunks              uint32
}

// add appends a document, whose metadata is given as JSON.
func (d *documents) add(doc *corpus.Document, metadata []byte) {
	d.appendEntry(doc.Key)
	d.chunks += uint32(len(doc.Chunks))
	a := binary.LittleEndian.AppendUint64(d.attributes, uint64(doc.Modified.Unix()))
	a = binary.LittleEndian.AppendUint32(a, uint32(doc.Modified.Nanosecond()))
	for _, s := range [...]string{doc.Source, doc.ContentType} {
		a = append(binary.AppendUvarint(a, uint64(len(s))), s...)
	}
	a = append(a, metadata...)
	d.attributes = a
}

func (d *documents) appendEntry(key uint64) {
	d.entries = binary.LittleEndian.AppendUint64(d.entries, key)
	d.entries = binary.LittleEndian.AppendUint32(d.entries, d.chunks)
	d.entries = binary.LittleEndian.AppendUint64(d.entries, uint64(len(d.attributes)))
}

// finish writes the sections. A last entry marks where the last document's chunks and attributes end.
func (d *documents) finish(out *container.Writer) {
	d.appendEntry(0)
	out.Put(documentsSection, d.entries)
	out.Put(attributesSection, d.attributes)
}

func openDocuments(f *container.File, chunks int) (documents, error) {
	d := documents{entries: f.Bytes(documentsSection), attributes: f.Bytes(attributesSection), chunks: uint32(chunks)}
	if len(d.entries)%entrySize != 0 || d.count() < 0 || int(d.firstChunk(d.count())) != chunks {
		return documents{}, container.Damaged("the documents do not add up to %d chunks", chunks)
	}
	return d, nil
}

func (d *documents) count() int { return len(d.entries)/entrySize - 1 }

func (d *documents) key(i int) uint64 { return binary.LittleEndian.Uint64(d.entries[i*entrySize:]) }

func (d *documents) firstChunk(i int) uint32 {
	return binary.LittleEndian.Uint32(d.entries[i*entrySize+firstChunkAt:])
}

// span returns the first chunk of document i, and the chunk after its last one.
func (d *documents) span(i int) (first, end uint32) {
	first = d.firstChunk(i)
	end = d.firstChunk(i + 1)
	if first >= end || end > d.chunks {
		panic(container.Damaged("a document has the chunks %d to %d of %d", first, end, d.chunks))
	}
	return first, end
}

// mark adds the chunks of document i to a set that does not hold them.
func (d *documents) mark(set *bitset.BitSet, i int) {
	first, end := d.span(i)
	set.FlipRange(uint(first), uint(end))
}

// find returns the document that has a key.
func (d *documents) find(key uint64) (int, bool) {
	i := sort.Search(d.count(), func(i int) bool { return d.key(i) >= key })
	return i, i < d.count() && d.key(i) == key
}

// owner returns the key of a chunk's document, and the chunk's number in it.
func (d *documents) owner(chunk uint32) (key uint64, number int) {
	i := sort.Search(d.count(), func(i int) bool { return d.firstChunk(i+1) > chunk })
	first, _ := d.span(i)
	if chunk < first {
		panic(container.Damaged("chunk %d has no document", chunk))
	}
	return d.key(i), int(chunk - first)
}

// readAttributes decodes what a filter looks at in document i. Decoding the metadata is slow, so it is optional.
func (d *documents) readAttributes(i int, withMetadata bool) (corpus.Attributes, error) {
	start := binary.LittleEndian.Uint64(d.entries[i*entrySize+attributesAt:])
	end := binary.LittleEndian.Uint64(d.entries[(i+1)*entrySize+attributesAt:])
	data := d.attributes[start:end:end]

	seconds := binary.LittleEndian.Uint64(data)
	nanoseconds := binary.LittleEndian.Uint32(data[8:])
	data = data[12:]
	a := corpus.Attributes{Modified: time.Unix(int64(seconds), int64(nanoseconds))}
	a.Source, data = readString(data)
	a.ContentType, data = readString(data)
	if withMetadata && len(data) > 0 {
		if err := json.Unmarshal(data, &a.Metadata); err != nil {
			return a, container.Damaged("metadata: %v", err)
		}
	}
	return a, nil
}

// readString reads a string that follows its length.
func readString(data []byte) (s string, rest []byte) {
	size, n := binary.Uvarint(data)
	data = data[n:]
	return string(data[:size]), data[size:]
}
