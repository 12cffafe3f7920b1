// Package vector is the part of a segment that finds chunks by their vectors. A [Builder] writes it. [View.Nearest]
// searches it by int8 codes, either with a scan or with a walk of an HNSW graph, and then rescores the best exactly.
//
// A row is one vector, and a chunk's rows are neighbours. All spaces share the
// section "vectors", which holds float32 in the order of arrival so that it can
// be written as they come. Each space then has:
//
//	vector/NAME/codes    a row of int8 for each vector, padded to 64 bytes
//	vector/NAME/scales   for each row, the factor that restores it (f32)
//	vector/NAME/chunks   for each row, its chunk (u32), ascending
//	vector/NAME/offsets  for each row, its place in "vectors" (u64)
//	vector/NAME/sum      the sum of all vectors (f32)
//
// A space of many vectors also has a graph:
//
//	vector/NAME/links    for each row, the 32 rows that it leads to (u32)
//	vector/NAME/N/rows   the rows of upper layer N (u32), ascending
//	vector/NAME/N/links  the links of each of those
//	vector/NAME/twins    for each row, the next row with the same codes (u32), if any are alike
package vector

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/internal/corpus"
)

const fullSection = "vectors"

func section(space, part string) string { return "vector/" + space + "/" + part }

// Manifest describes the vector spaces of a segment, by name.
type Manifest map[string]Shape

// Shape is the size of a space.
type Shape struct {
	Dimensions int `json:"dimensions"`
	Rows       int `json:"rows"`
	// Step is the greatest of the rows' scales, which bounds the error of rounding a vector to int8.
	Step float32 `json:"step"`
	// Layers is the number of the graph's upper layers, or 0 if there is no graph.
	Layers int `json:"layers,omitempty"`
	// Width is the width of the beam that the graph was found to need.
	Width int `json:"width,omitempty"`
}

// Builder writes a segment's vectors, holding 12 bytes of memory for each, and
// some 200 while it builds their graph.
type Builder struct {
	out    *container.Writer
	spaces map[string]*spaceBuilder
	buf    []byte
	// graphRows is the size from which a space gets a graph, and workers is how many goroutines build it.
	graphRows, workers int
}

type spaceBuilder struct {
	Shape
	chunks, offsets []byte
}

// NewBuilder begins a section of out. Nothing else may be written to out until
// Finish has returned.
func NewBuilder(out *container.Writer) *Builder {
	out.Begin(fullSection)
	return &Builder{
		out: out, spaces: map[string]*spaceBuilder{}, graphRows: MinGraphRows, workers: runtime.GOMAXPROCS(0),
	}
}

// SkipGraphs makes every space one that is scanned, however large.
func (b *Builder) SkipGraphs() { b.graphRows = math.MaxInt }

// Add gives a chunk one more vector. Chunks must come in ascending order.
func (b *Builder) Add(space string, chunk uint32, v []float32) error {
	s := b.spaces[space]
	if s == nil {
		s = &spaceBuilder{Shape: Shape{Dimensions: len(v)}}
		b.spaces[space] = s
	}
	if err := check(space, v, s.Dimensions); err != nil {
		return err
	}
	s.Rows++
	s.chunks = binary.LittleEndian.AppendUint32(s.chunks, chunk)
	s.offsets = binary.LittleEndian.AppendUint64(s.offsets, uint64(b.out.Len()))
	b.buf = corpus.AppendVectors(b.buf[:0], v)
	_, err := b.out.Write(b.buf)
	return err
}

func check(space string, v []float32, dimensions int) error {
	switch {
	case len(v) == 0 || len(v) > MaxDimensions:
		return fmt.Errorf("a vector must have 1 to %d dimensions, not %d", MaxDimensions, len(v))
	case len(v) != dimensions:
		return fmt.Errorf("a vector has %d dimensions, but the space %q has %d", len(v), space, dimensions)
	case slices.ContainsFunc(v, func(x float32) bool { return !isFinite(float64(x)) }):
		return fmt.Errorf("a vector for the space %q is not finite", space)
	}
	return nil
}

// Finish reads the vectors back to write each space's sections.
func (b *Builder) Finish(ctx context.Context) (Manifest, error) {
	full, err := b.out.Reread(fullSection)
	if err != nil {
		return nil, err
	}
	manifest := make(Manifest)
	for _, name := range slices.Sorted(maps.Keys(b.spaces)) {
		if err := b.finishSpace(ctx, name, full); err != nil {
			return nil, err
		}
		manifest[name] = b.spaces[name].Shape
	}
	return manifest, nil
}

func (b *Builder) finishSpace(ctx context.Context, name string, full io.ReaderAt) error {
	s := b.spaces[name]
	var (
		raw    = make([]byte, 4*s.Dimensions)
		v      = make([]float32, s.Dimensions)
		sum    = make([]float64, s.Dimensions)
		codes  = make([]byte, strideOf(s.Dimensions))
		scales = make([]byte, 0, 4*s.Rows)
	)
	b.out.Begin(section(name, "codes"))
	for row := range s.Rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		offset := binary.LittleEndian.Uint64(s.offsets[8*row:])
		if _, err := full.ReadAt(raw, int64(offset)); err != nil {
			return err
		}
		for i := range v {
			v[i] = floatAt(raw, i)
			sum[i] += float64(v[i])
		}
		scale := quantize(codes, v)
		scales = binary.LittleEndian.AppendUint32(scales, math.Float32bits(scale))
		s.Step = max(s.Step, scale)
		b.out.Append(codes)
	}

	for i, x := range sum {
		v[i] = float32(x)
	}
	b.out.Put(section(name, "scales"), scales)
	b.out.Put(section(name, "chunks"), s.chunks)
	b.out.Put(section(name, "offsets"), s.offsets)
	b.out.Put(section(name, "sum"), corpus.AppendVectors(nil, v))

	// The graph reads the codes through a map, which keeps them off the heap.
	return b.out.Map(section(name, "codes"), func(mapped []byte) error {
		m := &matrix{stride: len(codes), codes: mapped, scales: scales}
		g, err := growGraph(ctx, m, b.graphRows, b.workers)
		if g == nil || err != nil {
			return err
		}
		s.Layers = len(g.upper)
		s.Width = g.width
		g.write(b.out, name)
		return nil
	})
}

func floatAt(data []byte, i int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
