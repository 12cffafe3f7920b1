package kernel

import (
	"math"
	"slices"
	"testing"

	"github.com/anole/anole/internal/simd"
)

// eachSet runs a test on every set that this processor can run.
func eachSet(t *testing.T, test func(t *testing.T, s *Set)) {
	for _, level := range simd.Levels() {
		s := assembled[level]
		if level == simd.Portable {
			s = portable
		}
		if s != nil {
			t.Run(string(level), func(t *testing.T) { test(t, s) })
		}
	}
}

func TestKernelsAgreeWithThePortableOnes(t *testing.T) {
	trials := []trial{sample}
	for i, tokens := range []int{1, 2, 3, 5, 8, 16, 17, 33, 49, 100} {
		trials = append(trials, trial{uint64(i), tokens, Align * (1 + i%4), Align * (1 + i%3), HeadAlign * (1 + i%3)})
	}
	eachSet(t, func(t *testing.T, s *Set) {
		for _, trial := range trials {
			name := disagreement(trial.run(s), trial.run(portable))
			if name != "" {
				t.Errorf("%s differs in %+v", name, trial)
			}
		}
	})
}

func TestTheCheckNoticesEachFaultyKernel(t *testing.T) {
	idle := func([]float32) Extent { return Extent{} }
	faults := map[string]func(*Set){
		"product":   func(s *Set) { s.product = func([]float32, int, int, []byte, []step, []byte, int, int) {} },
		"round":     func(s *Set) { s.round = func([]byte, int, []float32, float32, float32) {} },
		"extent":    func(s *Set) { s.extent = idle },
		"gelu":      func(s *Set) { s.gelu = relu },
		"relu":      func(s *Set) { s.relu = gelu },
		"residual":  func(s *Set) { s.residual = func(_, _, _ []float32) (_, _ float32) { return 0, 0 } },
		"affine":    func(s *Set) { s.affine = func(_, _, _ []float32, _, _ float32) Extent { return Extent{} } },
		"transpose": func(s *Set) { s.transpose = func(to, from []float32) { copy(to, from) } },
		"score":     func(s *Set) { s.score = func([]float32, []float32, int, []float32, []float32) {} },
		"softmax":   func(s *Set) { s.softmax = func(_, inverses []float32) { inverses[0] = float32(math.NaN()) } },
		"mix":       func(s *Set) { s.mix = func([]float32, int, []float32, []float32, int, []float32) {} },
	}
	for name, spoil := range faults {
		faulty := *Fastest()
		spoil(&faulty)
		if faulty.passesCheck() {
			t.Errorf("a faulty %s passes", name)
		}
	}
}

// Weights of one sign and the highest codes fill the 16-bit lanes of AVX2 as far as any input can.
func TestTheLargestSumsDoNotOverflow(t *testing.T) {
	weights := make([]float32, Align*Align)
	want := make([]float64, Align)
	for i := range weights {
		output := i / Align
		// Some outputs have equal weights, and others a few that stand out.
		if i%(1+output/2) == 0 {
			weights[i] = float32(1 - output%2*2)
		}
		want[output] += float64(weights[i])
	}
	matrix := Pack(weights, make([]float32, Align))
	eachSet(t, func(t *testing.T, s *Set) {
		block := s.NewBlock(Align)
		ones := slices.Repeat([]float32{1}, Align)
		block.Put(0, ones, s.Measure(ones))
		table := NewRows(1, Align)
		block.Multiply(table, 0, 1, matrix)
		out := table.Row(0)
		for i := range want {
			if !(math.Abs(float64(out[i])/want[i]-1) < 0.04) {
				t.Errorf("output %d is %v, want %v", i, out[i], want[i])
			}
		}
	})
}

func TestAttentionSurvivesScoresThatAreFarApart(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set) {
		qkv := NewStrips(2, 3*HeadAlign)
		for token, parts := range [][]float32{{1000, 1000, 3}, {-1000, 2000, 7}} {
			for i, value := range parts {
				qkv.Values[qkv.index(token, i*HeadAlign)] = value
			}
		}
		out := NewRows(2, HeadAlign)
		s.NewAttention(HeadAlign, 2).Attend(out, Head{QKV: qkv, Tokens: 2, Key: HeadAlign, Value: 2 * HeadAlign}, 2)
		for token, want := range []float64{7, 3} {
			got := float64(out.Row(token)[0])
			if !(math.Abs(got-want) < 1e-3) {
				t.Errorf("token %d got %v, want %v", token, got, want)
			}
		}
	})
}
