package vector

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/anole/anole/internal/simd"
)

func randomCodes(r *rand.Rand, n int) []byte {
	codes := make([]byte, n)
	for i := range codes {
		codes[i] = byte(r.IntN(255) - 127)
	}
	return codes
}

// forEachKernel runs a test of every kernel that this processor has. For the
// others, run the tests under an emulator.
func forEachKernel(t *testing.T, test func(t *testing.T, run kernel)) {
	for level, run := range runnable() {
		t.Run(string(level), func(t *testing.T) { test(t, run) })
	}
}

func runnable() map[simd.Level]kernel {
	found := map[simd.Level]kernel{simd.Portable: dotsPortable}
	for _, level := range simd.Levels() {
		if kernels[level] != nil {
			found[level] = kernels[level]
		}
	}
	return found
}

func TestKernelsMultiply(t *testing.T) {
	forEachKernel(t, func(t *testing.T, run kernel) {
		r := rand.New(rand.NewPCG(1, 2))
		for stride := lane; stride <= 13*lane; stride += lane {
			// Starting at 1 puts the codes off alignment.
			query := randomCodes(r, stride)
			codes := randomCodes(r, 1+20*stride)[1:]
			for count := 1; count <= 3*group; count++ {
				rows, want := make([]uint32, count), make([]int32, count)
				for i := range rows {
					rows[i] = r.Uint32N(20)
					for j, q := range query {
						want[i] += int32(int8(q)) * int32(int8(codes[int(rows[i])*stride+j]))
					}
				}
				got := make([]int32, 4*group)
				run(got, query, codes, rows)
				beyond := got[(count+group-1)/group*group:]
				isUntouched := slices.Max(beyond) == 0 && slices.Min(beyond) == 0
				if !slices.Equal(got[:count], want) || !isUntouched {
					t.Fatalf("%d rows of %d: got %v, want %v", count, stride, got, want)
				}
			}
		}
	})
}

func TestExtremeCodesDoNotOverflow(t *testing.T) {
	high, low := bytes.Repeat([]byte{127}, MaxDimensions), bytes.Repeat([]byte{256 - 127}, MaxDimensions)
	const most = 127 * 127 * MaxDimensions
	forEachKernel(t, func(t *testing.T, run kernel) {
		got := make([]int32, group)
		run(got, low, slices.Concat(high, low), []uint32{0, 1, 1, 0})
		if want := []int32{-most, most, most, -most}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestFaultyKernelFailsItsCheck(t *testing.T) {
	faulty := func(out []int32, query, codes []byte, rows []uint32) {
		dotsPortable(out, query[:len(query)-lane], codes, rows)
	}
	if passesCheck(faulty) {
		t.Error("a faulty kernel passes")
	}
	forEachKernel(t, func(t *testing.T, run kernel) {
		if !passesCheck(run) {
			t.Error("it fails")
		}
	})
}

func TestRowOutOfRangeNeverReachesTheKernel(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	dots(make([]int32, group), make([]byte, lane), make([]byte, 2*lane-1), []uint32{0, 1})
}

func TestQuantizeIsWithinHalfAStep(t *testing.T) {
	for _, v := range [][]float32{{0, 0}, {-1}, {0.3, -0.9, 0.001, 0.9}} {
		codes := bytes.Repeat([]byte{1}, lane)
		scale := quantize(codes, v)
		for i, code := range codes {
			var want float32
			if i < len(v) {
				want = v[i]
			}
			got := float32(int8(code)) * scale
			if int8(code) == -128 || math.Abs(float64(got-want)) > float64(scale)/2 {
				t.Errorf("%v: element %d comes back as %v", v, i, got)
			}
		}
	}
}

func BenchmarkDots(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	query, codes := randomCodes(r, 384), randomCodes(r, 384*batch)
	rows, out := make([]uint32, batch), make([]int32, batch)
	for i := range rows {
		rows[i] = uint32(i)
	}
	for level, run := range runnable() {
		b.Run(string(level), func(b *testing.B) {
			b.SetBytes(int64(len(codes)))
			for b.Loop() {
				run(out, query, codes, rows)
			}
		})
	}
}
