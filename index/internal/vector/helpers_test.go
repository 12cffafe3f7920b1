package vector

import (
	"cmp"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/index/internal/top"
	"github.com/anole/anole/internal/dirmode"
	"github.com/anole/anole/internal/testenv"
)

var must = testenv.Must

const testDimensions = 24

// around returns a unit vector at about the given distance from centre.
func around(r *rand.Rand, centre []float32, distance float64) []float32 {
	v := make([]float32, testDimensions)
	for i := range centre {
		v[i] = centre[i] + float32(r.NormFloat64()*distance/math.Sqrt(testDimensions))
	}
	length := float32(math.Sqrt(cosine(v, v)))
	for i := range v {
		v[i] /= length
	}
	return v
}

func anywhere(r *rand.Rand) []float32 { return around(r, make([]float32, testDimensions), 1) }

func cosine(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

// fixture is a space that has a graph however small it is.
type fixture struct {
	*Space
	// windows has the vectors of each chunk.
	windows [][][]float32
}

func newFixture(t *testing.T, windows [][][]float32, workers int) fixture {
	t.Helper()
	path := filepath.Join(t.TempDir(), "segment")
	out, err := container.Create(path, 1, dirmode.Mode{})
	must(t, err)
	b := NewBuilder(out)
	b.graphRows = 1
	b.workers = workers
	for chunk, vectors := range windows {
		for _, v := range vectors {
			must(t, b.Add("s", uint32(chunk), v))
		}
	}
	manifest, err := b.Finish(t.Context())
	must(t, err)
	must(t, out.Commit(manifest))
	f, err := container.Open(path, 1, &manifest)
	must(t, err)
	t.Cleanup(func() { must(t, f.Close()) })
	spaces, err := Open(f, manifest)
	must(t, err)
	return fixture{spaces["s"], windows}
}

func (f fixture) chunksWhere(in func(chunk int) bool) *bitset.BitSet {
	set := bitset.New(uint(len(f.windows)))
	for chunk := range f.windows {
		set.SetTo(uint(chunk), in(chunk))
	}
	return set
}

func (f fixture) nearest(t *testing.T, v []float32, excluded *bitset.BitSet, n, width int) ([]top.Item, error) {
	var items []top.Item
	err := container.Guard(func() error {
		view := NewView("s", []*Space{f.Space}, []*bitset.BitSet{{}})
		q, err := NewQuery(view, v)
		if err == nil {
			items, err = view.Nearest(t.Context(), q, []*bitset.BitSet{excluded}, n, width)
		}
		return err
	})
	return items, err
}

func (f fixture) exact(v []float32, excluded *bitset.BitSet, n int) (items []top.Item) {
	for chunk, vectors := range f.windows {
		if len(vectors) > 0 && !excluded.Test(uint(chunk)) {
			best := slices.MaxFunc(vectors, func(a, b []float32) int { return cmp.Compare(cosine(v, a), cosine(v, b)) })
			items = append(items, top.Item{Score: cosine(v, best), Chunk: uint32(chunk)})
		}
	}
	slices.SortFunc(items, top.Compare)
	return items[:min(n, len(items))]
}
