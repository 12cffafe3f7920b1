package vector

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"sort"

	"github.com/anole/anole/index/internal/container"
)

// Space is one vector space of one segment. Its methods must run under
// [container.Guard].
type Space struct {
	Shape
	matrix
	chunks, offsets, sum []byte
	// graph is nil in a small space.
	graph *graph
	// full has the float32 vectors. It is read without the map if it is large: a search touches a few scattered
	// rows, and each would keep the pages around it resident.
	full io.ReaderAt
}

// mappedUpTo is the size of the full vectors that are read through the map. They then
// take that much memory at most, and spare a search a system call for each of its candidates.
const mappedUpTo = 4 << 20

func openFull(f *container.File) io.ReaderAt {
	mapped := f.Bytes(fullSection)
	if len(mapped) <= mappedUpTo {
		return bytes.NewReader(mapped)
	}
	return f.Reader(fullSection)
}

// Open returns the spaces of a segment, by name.
func Open(f *container.File, manifest Manifest) (map[string]*Space, error) {
	spaces := make(map[string]*Space, len(manifest))
	for name, shape := range manifest {
		s := &Space{
			Shape: shape,
			matrix: matrix{
				stride: strideOf(shape.Dimensions),
				codes:  f.Bytes(section(name, "codes")),
				scales: f.Bytes(section(name, "scales")),
			},
			chunks:  f.Bytes(section(name, "chunks")),
			offsets: f.Bytes(section(name, "offsets")),
			sum:     f.Bytes(section(name, "sum")),
			full:    openFull(f),
		}
		if !s.isConsistent() {
			return nil, container.Damaged("the sections of the space %q do not agree", name)
		}
		if s.Layers > 0 {
			var err error
			s.graph, err = openGraph(f, name, &s.matrix, shape)
			if err != nil {
				return nil, err
			}
		}
		spaces[name] = s
	}
	return spaces, nil
}

// isConsistent reports whether the sections have the sizes that the shape implies.
func (s *Space) isConsistent() bool {
	return s.Dimensions >= 1 && s.Dimensions <= MaxDimensions &&
		len(s.sum) == 4*s.Dimensions &&
		len(s.chunks)/4 == s.Rows &&
		len(s.scales) == 4*s.Rows &&
		len(s.offsets) == 8*s.Rows &&
		len(s.codes) == s.Rows*s.stride
}

func (s *Space) chunk(row int) uint32 { return uint32At(s.chunks, row) }

// firstRow returns the first row from lo on that belongs to chunk or a later one.
func (s *Space) firstRow(lo int, chunk uint) int {
	return lo + sort.Search(s.Rows-lo, func(i int) bool { return uint(s.chunk(lo+i)) >= chunk })
}

// rowsOf returns the first row of a chunk, and the row after its last.
func (s *Space) rowsOf(chunk uint32) (from, to int) {
	// Mostly each chunk has one row, whose number is then the chunk's, and no search is needed.
	from = int(chunk)
	if from >= s.Rows || s.chunk(from) != chunk || from > 0 && s.chunk(from-1) == chunk {
		from = s.firstRow(0, uint(chunk))
	}
	to = from
	for to < s.Rows && s.chunk(to) <= chunk {
		to++
	}
	return from, to
}

// Cosine returns the exact cosine between q and the nearest vector of a chunk,
// or NaN if it has none.
func (s *Space) Cosine(q *Query, chunk uint32) (float64, error) {
	best := math.NaN()
	from, to := s.rowsOf(chunk)
	for row := from; row < to; row++ {
		offset := binary.LittleEndian.Uint64(s.offsets[8*row:])
		if err := container.ReadAt(s.full, q.raw, int64(offset)); err != nil {
			return 0, err
		}
		cosine := q.dot(q.raw)
		if math.IsNaN(best) || cosine > best {
			best = cosine
		}
	}
	return best, nil
}
