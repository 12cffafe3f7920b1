// Package safetensors reads weights in Hugging Face's safetensors format, a
// part at a time, so that a model never has to fit in memory.
package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// longestHeader is the format's own limit.
const longestHeader = 100_000_000

var errNotWhole = errors.New("it is not a whole safetensors file (is it cut short, or a Git LFS pointer?)")

// File is the named tensors of one file.
type File struct {
	data    *io.SectionReader
	entries map[string]entry
}

type entry struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// Read reads the header of a file of the given size, which must stay open.
func Read(r io.ReaderAt, size int64) (*File, error) {
	// The file has the header's length, the header in JSON, and then the data.
	const lengthSize = 8
	var length uint64
	whole := io.NewSectionReader(r, 0, size)
	err := binary.Read(whole, binary.LittleEndian, &length)
	if err != nil || length > uint64(min(size-lengthSize, longestHeader)) {
		return nil, errNotWhole
	}
	start := lengthSize + int64(length)
	f := &File{data: io.NewSectionReader(r, start, size-start)}
	if json.NewDecoder(io.LimitReader(whole, int64(length))).Decode(&f.entries) != nil {
		return nil, errNotWhole
	}
	for _, e := range f.entries {
		if e.Offsets[0] < 0 || e.Offsets[0] > e.Offsets[1] || e.Offsets[1] > f.data.Size() {
			return nil, errNotWhole
		}
	}
	return f, nil
}

// Has reports whether the file holds a tensor.
func (f *File) Has(name string) bool {
	_, ok := f.entries[name]
	return ok
}

// Tensor is an array of floating-point numbers that is still on disk.
type Tensor struct {
	name string
	data *io.SectionReader
	kind string
	// width is the size of one number in bytes.
	width int
}

// Tensor returns a tensor, which must have the given shape.
func (f *File) Tensor(name string, shape ...int) (Tensor, error) {
	e, ok := f.entries[name]
	if !ok {
		return Tensor{}, fmt.Errorf("it lacks the tensor %s", name)
	}
	if !slices.Equal(e.Shape, shape) {
		return Tensor{}, fmt.Errorf("its tensor %s has the shape %v where %v is expected", name, e.Shape, shape)
	}
	t := Tensor{name: name, data: io.NewSectionReader(f.data, e.Offsets[0], e.Offsets[1]-e.Offsets[0]), kind: e.Type}
	switch e.Type {
	case "F32":
		t.width = 4
	case "F16", "BF16":
		t.width = 2
	default:
		return Tensor{}, fmt.Errorf("its tensor %s holds %s, and only F32, F16 and BF16 are supported", name, e.Type)
	}
	// The size is computed in floats, as a product of integers could overflow to the expected size.
	size := float64(t.width)
	for _, n := range shape {
		size *= float64(n)
	}
	if size != float64(t.data.Size()) {
		return Tensor{}, errNotWhole
	}
	return t, nil
}

// Len is how many numbers the tensor holds.
func (t Tensor) Len() int { return int(t.data.Size()) / t.width }

// Floats returns n numbers, starting at the given one.
func (t Tensor) Floats(from, n int) ([]float32, error) {
	raw := make([]byte, n*t.width)
	if _, err := t.data.ReadAt(raw, int64(from)*int64(t.width)); err != nil {
		return nil, fmt.Errorf("read the tensor %s: %w", t.name, err)
	}
	values := make([]float32, n)
	for i := range values {
		switch {
		case t.width == 4:
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		case t.kind == "BF16":
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		default:
			values[i] = fromHalf(binary.LittleEndian.Uint16(raw[2*i:]))
		}
		if math.Float32bits(values[i])&exponent == exponent {
			return nil, fmt.Errorf("its tensor %s holds a number that is not finite", t.name)
		}
	}
	return values, nil
}

// exponent is the bits of a float32 that are all set in an infinity or a NaN.
const exponent = 0x7f800000

// fromHalf converts an IEEE 754 half-precision number.
func fromHalf(h uint16) float32 {
	sign := uint32(h&0x8000) << 16
	rest := uint32(h&0x7fff) << 13
	if h&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | exponent | rest)
	}
	// The product corrects the exponent's bias, for subnormal numbers too.
	return math.Float32frombits(sign|rest) * 0x1p112
}
