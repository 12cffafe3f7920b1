package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

// trial is the sizes and the seed of one run of every kernel.
type trial struct {
	seed                              uint64
	tokens, inputs, outputs, headSize int
}

// sample is small enough to run at every start, and large enough that each loop of each kernel runs at least twice.
var sample = trial{tokens: 13, inputs: 2 * Align, outputs: Align, headSize: 2 * HeadAlign}

var sampleResults = sync.OnceValue(func() map[string][]float32 { return sample.run(portable) })

func (s *Set) passesCheck() bool { return disagreement(sample.run(s), sampleResults()) == "" }

// disagreement names a kernel whose results differ by more than its approximations explain, if there is one.
func disagreement(got, want map[string][]float32) string {
	near := func(a, b float32) bool {
		return math.Abs(float64(a-b)) <= 5e-4*max(1, math.Abs(float64(b)))
	}
	for name := range want {
		if !slices.EqualFunc(got[name], want[name], near) {
			return name
		}
	}
	return ""
}

// run returns what each of a set's kernels makes of the same random numbers.
func (t trial) run(s *Set) map[string][]float32 {
	source := rand.New(rand.NewPCG(t.seed, 1))
	random := func(n int, limit float32) []float32 {
		values := make([]float32, n)
		for i := range values {
			values[i] = limit * (2*source.Float32() - 1)
		}
		return values
	}
	results := map[string][]float32{}
	inPlace := func(name string, change func(x []float32) Extent) {
		x := random(t.inputs, 6)
		extent := change(x)
		results[name] = append(x, extent.low, extent.high)
	}
	inPlace("extent", s.Measure)
	inPlace("GELU", s.GELU)
	inPlace("ReLU", s.ReLU)
	inPlace("normalisation", func(x []float32) Extent {
		norm := Norm{t.inputs, 1e-5, random(t.inputs, 2), random(t.inputs, 2), random(t.inputs, 1)}
		return s.Normalize(x, random(t.inputs, 3), &norm)
	})

	matrix := Pack(random(t.inputs*t.outputs, 1), random(t.outputs, 1))
	block := s.NewBlock(t.inputs)
	out := NewStrips(t.tokens, t.outputs)
	for first := 0; first < t.tokens; first += block.Rows() {
		rows := min(block.Rows(), t.tokens-first)
		for row := range rows {
			// Multiples of 1/16 never fall halfway between two codes, where kernels may round differently. Some lie
			// outside the extent, and must saturate.
			x := random(t.inputs, 150)
			for i := range x {
				x[i] = float32(int(x[i])) / 16
			}
			block.Put(row, x, Extent{-float32(100+first+row) / 16, float32(155-first-row) / 16})
		}
		block.Multiply(out, first, rows, matrix)
	}
	results["product"] = out.firstRows(t.tokens)

	qkv := NewStrips(t.tokens, 3*t.headSize)
	copy(qkv.Values, random(len(qkv.Values), 1))
	head := Head{qkv, t.tokens, 0, t.headSize, 2 * t.headSize, random(2*(t.tokens+BiasMargin), 4)}
	mixed := NewRows(t.tokens, t.headSize)
	s.NewAttention(t.headSize, t.tokens).Attend(mixed, head, t.tokens)
	results["attention"] = mixed.firstRows(t.tokens)
	return results
}

func (t *Table) firstRows(n int) []float32 {
	values := make([]float32, n*t.width)
	for i := range values {
		values[i] = t.Values[t.index(i/t.width, i%t.width)]
	}
	return values
}
