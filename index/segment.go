package index

import (
	"errors"
	"fmt"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/index/internal/text"
	"github.com/anole/anole/index/internal/vector"
	"github.com/anole/anole/internal/filter"
)

// Format is the version of the segments that this package writes and reads.
const Format = 4

// ErrDamaged is wrapped by every error that is caused by a segment's content,
// including a format version other than this program's. The remedy is to write
// the segment again. A missing file gives [io/fs.ErrNotExist] instead.
var ErrDamaged = container.ErrDamaged

// manifest describes a segment's sections.
type manifest struct {
	Chunks   int             `json:"chunks"`
	FirstKey uint64          `json:"first_key"`
	LastKey  uint64          `json:"last_key"`
	Text     text.Manifest   `json:"text"`
	Spaces   vector.Manifest `json:"spaces"`
}

// Segment is an open segment file. It is safe for concurrent use.
type Segment struct {
	path      string
	file      *container.File
	manifest  manifest
	documents documents
	text      *text.Reader
	spaces    map[string]*vector.Space
	// filters remembers the chunks that the latest filters have rejected.
	filters filter.Cache[*bitset.BitSet]
}

// Open maps a segment. It takes the same time whatever the size, because it
// checks only the header and the table of sections; see [Segment.Verify].
func Open(path string) (*Segment, error) {
	s := &Segment{path: path}
	var err error
	s.file, err = container.Open(path, Format, &s.manifest)
	if err != nil {
		return nil, fmt.Errorf("open segment %s: %w", path, err)
	}
	err = container.Guard(s.load)
	if errors.Is(err, container.ErrPanic) {
		// Loading has no input but the file, so a panic can only be the file's fault.
		err = container.Damaged("%v", err)
	}
	if err != nil {
		_ = s.file.Close()
		return nil, fmt.Errorf("open segment %s: %w", path, err)
	}
	return s, nil
}

func (s *Segment) load() (err error) {
	s.documents, err = openDocuments(s.file, s.manifest.Chunks)
	if err != nil {
		return err
	}
	s.text, err = text.Open(s.file, s.manifest.Text, s.manifest.Chunks)
	if err != nil {
		return err
	}
	s.spaces, err = vector.Open(s.file, s.manifest.Spaces)
	return err
}

// Verify checks every byte of the file. It reads in a stream and not through
// the map, so it adds nothing to resident memory.
func (s *Segment) Verify() error {
	if err := s.file.Verify(); err != nil {
		return fmt.Errorf("verify segment %s: %w", s.path, err)
	}
	return nil
}

// Size is the file's length in bytes.
func (s *Segment) Size() int64 { return s.file.Size() }

// Close releases the file. No search of the segment may run then or later.
func (s *Segment) Close() error { return s.file.Close() }
