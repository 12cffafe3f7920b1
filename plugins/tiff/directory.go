package tiff

import (
	"encoding/binary"

	"github.com/anole/anole/sdk"
)

const maxPages = 50_000

// The tags that are used, with their numbers in TIFF 6.0.
const (
	tagSubfileType     = 254
	tagWidth           = 256
	tagHeight          = 257
	tagBitsPerSample   = 258
	tagCompression     = 259
	tagPhotometric     = 262
	tagFillOrder       = 266
	tagStripOffsets    = 273
	tagOrientation     = 274
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripSizes      = 279
	tagXResolution     = 282
	tagYResolution     = 283
	tagPlanar          = 284
	tagGroup3Options   = 292
	tagPredictor       = 317
	tagTileWidth       = 322
	tagTileHeight      = 323
	tagTileOffsets     = 324
	tagTileSizes       = 325
	tagJPEGTables      = 347
	tagOldJPEGOffset   = 513
)

// typeSizes has the bytes in a value of each type that is used: byte, short, long, fraction, and raw byte.
var typeSizes = map[uint16]int{1: 1, 3: 2, 4: 4, 5: 8, 7: 1}

// A directory is the tags of one picture in a file.
type directory struct {
	file   []byte
	order  binary.ByteOrder
	offset int
	fields map[uint16]field
}

// A field holds the values of one tag, each of which takes size bytes.
type field struct {
	data []byte
	size int
}

// readDirectories returns a directory for each page of the file. Thumbnails and masks are left out.
func readDirectories(file []byte) (pages []*directory, _ error) {
	const thumbnailOrMask = 1 | 4
	var order binary.ByteOrder = binary.LittleEndian
	if file[0] == 'M' {
		order = binary.BigEndian
	}
	// Directories do not overlap, so all of them fit into the file.
	room := len(file)
	seen := map[int]bool{}
	for offset := int(order.Uint32(file[4:])); offset != 0 && !seen[offset]; {
		seen[offset] = true
		if len(seen) > maxPages {
			return nil, sdk.Errorf(sdk.TooLarge, "too large: the TIFF has over %d pages; split it", maxPages)
		}
		d := &directory{file: file, order: order, offset: offset, fields: map[uint16]field{}}
		next, size := d.read()
		room -= size
		if size == 0 || room < 0 {
			return nil, errCutShort
		}
		if d.number(tagSubfileType, 0)&thumbnailOrMask == 0 || len(seen) == 1 && next == 0 {
			pages = append(pages, d)
		}
		offset = next
	}
	if len(pages) == 0 {
		return nil, errCutShort
	}
	return pages, nil
}

// read fills in the fields. It returns the offset of the next directory, and its own size, which is 0 if it is broken.
func (d *directory) read() (next, size int) {
	const countSize, entrySize, offsetSize = 2, 12, 4
	count := d.bytes(d.offset, countSize)
	if count == nil {
		return 0, 0
	}
	entries := d.bytes(d.offset+countSize, int(d.order.Uint16(count))*entrySize+offsetSize)
	if entries == nil {
		return 0, 0
	}
	size = countSize + len(entries)
	for ; len(entries) > offsetSize; entries = entries[entrySize:] {
		f := field{size: typeSizes[d.order.Uint16(entries[2:])]}
		length := f.size * int(d.order.Uint32(entries[4:]))
		// Values that fit are stored where their offset would be.
		if length <= offsetSize {
			f.data = entries[8 : 8+length]
		} else {
			f.data = d.bytes(int(d.order.Uint32(entries[8:])), length)
		}
		if f.data == nil {
			return 0, 0
		}
		if length > 0 {
			d.fields[d.order.Uint16(entries)] = f
		}
	}
	return int(d.order.Uint32(entries)), size
}

// bytes returns a range of the file, or nil if the range reaches outside it.
func (d *directory) bytes(offset, length int) []byte {
	if offset < 0 || length < 0 || offset > len(d.file)-length {
		return nil
	}
	return d.file[offset : offset+length]
}

// count returns how many values a tag has.
func (d *directory) count(tag uint16) int {
	f := d.fields[tag]
	return len(f.data) / max(f.size, 1)
}

// number returns the first value of a tag, or else a default.
func (d *directory) number(tag uint16, otherwise int) int {
	if d.count(tag) == 0 {
		return otherwise
	}
	return d.numberAt(tag, 0)
}

// numberAt returns one of the values that a tag has. A fraction is rounded down.
func (d *directory) numberAt(tag uint16, index int) int {
	f := d.fields[tag]
	value := f.data[index*f.size:]
	switch f.size {
	case 1:
		return int(value[0])
	case 2:
		return int(d.order.Uint16(value))
	case 4:
		return int(d.order.Uint32(value))
	}
	return int(d.order.Uint32(value) / max(d.order.Uint32(value[4:]), 1))
}
