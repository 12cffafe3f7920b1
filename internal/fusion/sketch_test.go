package fusion

import (
	"testing"

	"pgregory.net/rapid"
)

func TestOverlapAgreesWithComparingBinByBin(t *testing.T) {
	anyBin := rapid.SampledFrom([]uint64{0, 1, 3, 0x7fff, 0x8001, 0xffff})
	rapid.Check(t, func(t *rapid.T) {
		var a, b sketch
		same, used := 0, 0
		for i := range bins {
			first := anyBin.Draw(t, "first")
			second := anyBin.Draw(t, "second")
			a[i/4] |= first << (i % 4 * 16)
			b[i/4] |= second << (i % 4 * 16)
			if first != 0 || second != 0 {
				used++
			}
			if first != 0 && first == second {
				same++
			}
		}
		if got, want := a.overlap(&b), float64(same)/float64(max(used, 1)); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
