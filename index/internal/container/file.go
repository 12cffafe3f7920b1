package container

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"os"

	"github.com/edsrzf/mmap-go"
)

// File is an open, mapped container.
type File struct {
	file     *os.File
	size     int64
	data     mmap.MMap
	sections map[string]extent
}

// Open checks a file's header and table, decodes its manifest and maps it.
func Open(path string, version uint32, manifest any) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{file: file}
	if err := f.load(version, manifest); err != nil {
		_ = file.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) load(version uint32, manifest any) error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	f.size = info.Size()
	if f.size < int64(headerSize+footerSize) {
		return Damaged("only %d bytes long", f.size)
	}

	var header [headerSize]byte
	if err := ReadAt(f.file, header[:], 0); err != nil {
		return err
	}
	if string(header[:len(magic)]) != magic {
		return Damaged("not a segment")
	}
	found := binary.LittleEndian.Uint32(header[len(magic):])
	if found != version {
		return Damaged("format version %d, where this program reads %d", found, version)
	}

	t, err := f.readTable()
	if err != nil {
		return err
	}
	if err := json.Unmarshal(t.Manifest, manifest); err != nil {
		return Damaged("manifest: %v", err)
	}
	f.sections = t.Sections
	f.data, err = mmap.MapRegion(f.file, int(f.size), mmap.RDONLY, 0, 0)
	return err
}

func (f *File) readTable() (*table, error) {
	var footer [footerSize]byte
	end := f.size - footerSize
	if err := ReadAt(f.file, footer[:], end); err != nil {
		return nil, err
	}
	start := int64(binary.LittleEndian.Uint64(footer[:]))
	if start < 0 || start > end || end-start > maxTable {
		return nil, Damaged("no table of sections; the file may be cut short")
	}

	encoded := make([]byte, end-start)
	if err := ReadAt(f.file, encoded, start); err != nil {
		return nil, err
	}
	var t table
	if checksum(0, encoded) != binary.LittleEndian.Uint32(footer[8:]) || json.Unmarshal(encoded, &t) != nil {
		return nil, Damaged("bad table of sections")
	}
	for name, e := range t.Sections {
		if e.Offset < 0 || e.Offset > start || e.Size < 0 || e.Size > start-e.Offset {
			return nil, Damaged("section %q lies outside the file", name)
		}
	}
	return &t, nil
}

// Bytes returns a section through the map, or nothing if there is none. Read it
// only under [Guard], and not after Close.
func (f *File) Bytes(name string) []byte {
	e := f.sections[name]
	return f.data[e.Offset : e.Offset+e.Size : e.Offset+e.Size]
}

// Reader returns a section for plain reads, which unlike reads through the map
// add nothing to the process's resident memory.
func (f *File) Reader(name string) *io.SectionReader {
	e := f.sections[name]
	return io.NewSectionReader(f.file, e.Offset, e.Size)
}

// Verify compares the whole file with its checksum.
func (f *File) Verify() error {
	end := f.size - crc32.Size
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	buffer := make([]byte, min(f.size, 256<<10))
	if _, err := io.CopyBuffer(sum, io.NewSectionReader(f.file, 0, end), buffer); err != nil {
		return err
	}
	// If the file has been cut short since it was opened, this read reports the damage.
	if err := ReadAt(f.file, buffer[:crc32.Size], end); err != nil {
		return err
	}
	if sum.Sum32() != binary.LittleEndian.Uint32(buffer) {
		return Damaged("wrong checksum")
	}
	return nil
}

// Size is the file's length in bytes.
func (f *File) Size() int64 { return f.size }

// Close unmaps and closes the file.
func (f *File) Close() error { return errors.Join(f.data.Unmap(), f.file.Close()) }

// ReadAt fills p, and reports a read outside r as damage.
func ReadAt(r io.ReaderAt, p []byte, offset int64) error {
	if offset < 0 {
		return Damaged("an offset is negative")
	}
	n, err := r.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return Damaged("data ends early")
	}
	return err
}
