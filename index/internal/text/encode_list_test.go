package text

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/bm25"
)

type posting struct {
	chunk, frequency uint32
	positions        []int
}

// randomPosting returns the fields of a chunk that has the word "key" so many times, and what its posting must be.
// As a part of an identifier, the word adds to the frequency and has no position.
func randomPosting(r *rand.Rand, times int) (fields []bm25.Field, p posting) {
	weight := []bm25.Weight{bm25.Body, bm25.Body, bm25.Path, bm25.Title}[r.IntN(4)]
	var words []string
	for range times {
		words = append(words, slices.Repeat([]string{"x"}, r.IntN(3))...)
		if r.IntN(5) == 0 {
			words = append(words, "myKey")
		} else {
			p.positions = append(p.positions, len(words))
			words = append(words, "key")
		}
	}
	p.frequency = min(uint32(times)*uint32(weight), math.MaxUint16)
	return []bm25.Field{{Text: strings.Join(words, " "), Weight: weight}}, p
}

func TestAListGivesBackItsPostings(t *testing.T) {
	const chunks = 5000
	r := rand.New(rand.NewPCG(7, 8))
	for name, timesIn := range map[string]func(chunk int) int{
		"everywhere":      func(int) int { return 1 },
		"scattered":       func(int) int { return max(0, r.IntN(60)-55) },
		"at both ends":    func(chunk int) int { return max(0, 3-chunk, chunk-(chunks-200)) },
		"one, very often": func(chunk int) int { return 50_000 * max(0, chunk-(chunks-2)) },
		"one whole block": func(chunk int) int { return min(1, max(0, blockSize-chunk)) },
	} {
		var builder Builder
		var want []posting
		for chunk := range chunks {
			fields, p := randomPosting(r, timesIn(chunk))
			builder.Add(analysis.Lookup(analysis.None), fields)
			if p.frequency > 0 {
				p.chunk = uint32(chunk)
				want = append(want, p)
			}
		}
		list := finish(t, &builder, chunks).list(0, "key")
		for _, stride := range []int{1, 7, blockSize + 1} {
			c := newCursor(list)
			for i := 0; i < len(want); i += stride {
				got := posting{chunk: c.seek(want[i].chunk)}
				got.frequency = c.frequency()
				got.positions = c.appendPositions(nil)
				isSame := got.chunk == want[i].chunk && got.frequency == want[i].frequency
				if !isSame || !slices.Equal(got.positions, want[i].positions) {
					t.Fatalf("%s: got %v, want %v", name, got, want[i])
				}
			}
			if chunk := c.seek(want[len(want)-1].chunk + 1); chunk != exhausted {
				t.Errorf("%s: chunk %d comes after the last", name, chunk)
			}
		}
	}
}

func TestMorePositionsThanAFrequencyAllowsAreDamage(t *testing.T) {
	for name, c := range map[string]struct {
		frequency uint32
		gap       byte
	}{
		"a low frequency":            {2, 1},
		"a frequency past its limit": {math.MaxUint16 + 1, 1},
		"all at one position":        {math.MaxUint16, 0},
	} {
		var e listEncoder
		e.add(0, c.frequency, slices.Repeat([]byte{c.gap}, 1000))
		e.endBlock()
		blocks := slices.Concat(e.blocks, make([]byte, packPadding))
		damaged := newCursor(list{count: 1, skips: make([]byte, skipSize), blocks: blocks})
		err := container.Guard(func() error {
			damaged.seek(0)
			damaged.appendPositions(nil)
			return nil
		})
		if !errors.Is(err, container.ErrDamaged) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
