package vector

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomCodes(r *rand.Rand, n int) []byte {
	codes := make([]byte, n)
	for i := range codes {
		codes[i] = byte(r.IntN(255) - 127)
	}
	return codes
}

func TestKernelAgreesWithPortable(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for stride := lane; stride <= 25*lane; stride += lane {
		for count := range 11 {
			// Starting at 1 puts the rows off alignment.
			query, rows := randomCodes(r, stride), randomCodes(r, 1+count*stride)[1:]
			got, want := make([]int32, count+1), make([]int32, count+1)
			dots(got[:count], query, rows)
			dotsPortable(want[:count], query, rows)
			if !slices.Equal(got, want) {
				t.Fatalf("%d rows of %d: got %v, want %v", count, stride, got, want)
			}
		}
	}
}

func TestExtremeCodesDoNotOverflow(t *testing.T) {
	high, low := bytes.Repeat([]byte{127}, MaxDimensions), bytes.Repeat([]byte{256 - 127}, MaxDimensions)
	const most = 127 * 127 * MaxDimensions
	got := make([]int32, 5)
	dots(got, low, slices.Concat(high, low, high, low, low))
	if want := []int32{-most, most, -most, most, most}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestShortRowsNeverReachTheKernel(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	dots(make([]int32, 2), make([]byte, lane), make([]byte, 2*lane-1))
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
			if got := float32(int8(code)) * scale; int8(code) == -128 || math.Abs(float64(got-want)) > float64(scale)/2 {
				t.Errorf("%v: element %d comes back as %v", v, i, got)
			}
		}
	}
}

func BenchmarkDots(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	query, rows, out := randomCodes(r, 384), randomCodes(r, 384*batch), make([]int32, batch)
	for name, kernel := range map[string]func([]int32, []byte, []byte){"best": dots, "portable": dotsPortable} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(rows)))
			for b.Loop() {
				kernel(out, query, rows)
			}
		})
	}
}
