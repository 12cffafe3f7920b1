package container

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"

	"github.com/anole/anole/internal/dirmode"
)

// Writer writes sections one after another. The file appears under its name
// only when it is whole; until then it is the name plus ".tmp".
//
// The first failed write is remembered and returned by every later call, so
// callers need not check each one.
type Writer struct {
	path     string
	file     *os.File
	buf      *bufio.Writer
	offset   int64
	sum      uint32
	sections map[string]extent
	current  string
}

// Create starts a file with the given mode.
func Create(path string, version uint32, mode dirmode.Mode) (*Writer, error) {
	_ = os.Remove(path + ".tmp") // A writer that was killed may have left one.
	file, err := mode.Create(path + ".tmp")
	if err != nil {
		return nil, err
	}
	w := &Writer{path: path, file: file, buf: bufio.NewWriterSize(file, 64<<10), sections: make(map[string]extent)}
	w.Append(binary.LittleEndian.AppendUint32([]byte(magic), version))
	return w, nil
}

// Begin ends the current section and starts another.
func (w *Writer) Begin(name string) {
	w.end()
	var padding [alignment]byte
	w.Append(padding[:-w.offset&(alignment-1)])
	w.current = name
	w.sections[name] = extent{Offset: w.offset}
}

func (w *Writer) end() {
	if w.current != "" {
		w.sections[w.current] = extent{Offset: w.sections[w.current].Offset, Size: w.Len()}
		w.current = ""
	}
}

// Len is the size of the current section so far.
func (w *Writer) Len() int64 { return w.offset - w.sections[w.current].Offset }

// Write adds to the current section.
func (w *Writer) Write(p []byte) (int, error) {
	w.sum = checksum(w.sum, p)
	w.offset += int64(len(p))
	return w.buf.Write(p)
}

// Append is Write for callers that leave the error to a later call.
func (w *Writer) Append(p []byte) { _, _ = w.Write(p) }

// Put writes a whole section.
func (w *Writer) Put(name string, data []byte) {
	w.Begin(name)
	w.Append(data)
}

// Reread ends the current section, and gives access to one already written.
func (w *Writer) Reread(name string) (*io.SectionReader, error) {
	w.end()
	e := w.sections[name]
	return io.NewSectionReader(w.file, e.Offset, e.Size), w.buf.Flush()
}

// Map calls use with the mapped bytes of a section that is already written. The function may write further sections.
func (w *Writer) Map(name string, use func([]byte) error) error {
	w.end()
	if err := w.buf.Flush(); err != nil {
		return err
	}
	e := w.sections[name]
	data, err := mmap.MapRegion(w.file, int(e.Offset+e.Size), mmap.RDONLY, 0, 0)
	if err != nil {
		return err
	}
	err = Guard(func() error { return use(data[e.Offset:]) })
	return errors.Join(err, data.Unmap())
}

// Commit ends the file with manifest as JSON, syncs it and gives it its name.
func (w *Writer) Commit(manifest any) error {
	w.end()
	raw, err := json.Marshal(manifest)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(table{Sections: w.sections, Manifest: raw})
	if err != nil {
		return err
	}
	footer := binary.LittleEndian.AppendUint64(nil, uint64(w.offset))
	w.Append(encoded)
	w.Append(binary.LittleEndian.AppendUint32(footer, checksum(0, encoded)))
	w.Append(binary.LittleEndian.AppendUint32(nil, w.sum))

	for _, step := range []func() error{w.buf.Flush, w.file.Sync, w.file.Close} {
		if err := step(); err != nil {
			return err
		}
	}
	if err := os.Rename(w.file.Name(), w.path); err != nil {
		return err
	}
	dirmode.Sync(filepath.Dir(w.path))
	return nil
}

// Discard removes a file that was not committed.
func (w *Writer) Discard() {
	_ = w.file.Close()
	_ = os.Remove(w.file.Name())
}
