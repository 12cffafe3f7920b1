package vector

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/index/internal/top"
	"github.com/anole/anole/internal/corpus"
)

const topics = 20

// clustered returns chunks in which chunk i is about topic i%topics. Some have
// no vector, some have many that are alike, and a third are copies.
func clustered(r *rand.Rand, chunks int) (centres [][]float32, windows [][][]float32) {
	for range topics {
		centres = append(centres, anywhere(r))
	}
	for chunk := range chunks {
		v := around(r, centres[chunk%topics], 0.6)
		switch {
		case chunk >= 2*chunks/3:
			windows = append(windows, windows[chunk%topics])
		case chunk%101 == 100:
			windows = append(windows, nil)
		case chunk%173 == 172:
			windows = append(windows, nil)
			for range 40 {
				windows[chunk] = append(windows[chunk], around(r, v, 0.1))
			}
		default:
			windows = append(windows, [][]float32{v})
		}
	}
	return centres, windows
}

func TestGraphSearchAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	centres, windows := clustered(r, 4500)
	f := newFixture(t, windows, 2)
	for name, excludes := range map[string]func(chunk int) bool{
		"nothing":               func(int) bool { return false },
		"a scattered third":     func(chunk int) bool { return chunk%3 == 0 },
		"the first of copies":   func(chunk int) bool { return chunk < topics },
		"the topic of a query":  func(chunk int) bool { return chunk%topics < 5 },
		"all but a few":         func(chunk int) bool { return chunk%997 != 0 },
		"all but another topic": func(chunk int) bool { return chunk%topics != topics-1 },
	} {
		excluded := f.chunksWhere(excludes)
		var found, wanted int
		for i := range 30 {
			// Some queries land on a long chunk, and some on a vector with many copies.
			v := around(r, [][]float32{centres[i%5], windows[172][0], windows[i%5][0]}[i%3], 0.4)
			got, err := f.nearest(t, v, excluded, 10, 32)
			must(t, err)
			want := f.exact(v, excluded, 10)
			if len(got) != len(want) || !slices.IsSortedFunc(got, top.Compare) {
				t.Fatalf("without %s: got %v, want %v", name, got, want)
			}
			wanted += len(want)
			for _, w := range want {
				isSame := func(g top.Item) bool { return g.Chunk == w.Chunk && math.Abs(g.Score-w.Score) < 1e-5 }
				if slices.ContainsFunc(got, isSame) {
					found++
				}
			}
		}
		if found < wanted*98/100 {
			t.Errorf("without %s: %d of the %d nearest are found", name, found, wanted)
		}
	}

	t.Run("a walk is short", func(t *testing.T) {
		codes := make([]byte, f.stride)
		quantize(codes, centres[0])
		if !new(walker).walk(f.graph, codes, 32, f.Rows/10, nil) {
			t.Error("a tenth of the rows is not enough")
		}
	})
	t.Run("orphans are adopted", func(t *testing.T) {
		g := *f.graph
		g.base.links = slices.Clone(g.base.links)
		nodes, _ := distinctRows(g.matrix)
		for _, row := range nodes {
			var kept []uint32
			for i := range g.base.linksOf(row).used(row) {
				if to := g.base.linksOf(row).at(i); to%50 != 0 {
					kept = append(kept, to)
				}
			}
			g.setLinks(row, kept)
		}
		must(t, new(linker).adoptOrphans(t.Context(), &g, nodes))
		var reached rowSet
		reached.reset(f.Rows)
		g.reach(reached, g.entry())
		if i := slices.IndexFunc(nodes, func(row uint32) bool { return !reached.has(row) }); i >= 0 {
			t.Errorf("nothing leads to row %d", nodes[i])
		}
	})
	t.Run("deleted vectors leave the sum", func(t *testing.T) {
		dead := f.chunksWhere(func(chunk int) bool { return chunk%topics < 12 })
		view := NewView("s", []*Space{f.Space}, []*bitset.BitSet{dead})
		q, err := NewQuery(view, centres[0])
		must(t, err)
		count, sum := 0, 0.0
		for chunk, vectors := range windows {
			for _, v := range vectors {
				if !dead.Test(uint(chunk)) {
					count++
					sum += cosine(centres[0], v)
				}
			}
		}
		if view.Count != count || math.Abs(view.Sum(q)-sum) > 0.01*float64(count) {
			t.Errorf("%d vectors add up to %v, want %d and %v", view.Count, view.Sum(q), count, sum)
		}
	})
	t.Run("damage ends a search", func(t *testing.T) {
		for range 200 {
			g := *f.graph
			g.upper = slices.Clone(g.upper)
			damaged := *f.Space
			damaged.graph = &g
			l := &g.upper[r.IntN(len(g.upper))]
			part := []*[]byte{&g.base.links, &g.twins, &l.rows, &l.links}[r.IntN(4)]
			*part = slices.Clone(*part)
			// The lowest byte of a row mostly leaves it in range, and makes cycles.
			step := []int{4, 4, 41, 4001}[r.IntN(4)]
			for i := 0; i < len(*part); i += step {
				(*part)[i] = byte(r.Uint32())
			}
			excluded := f.chunksWhere(func(chunk int) bool { return chunk%7 == 0 })
			_, err := (fixture{&damaged, windows}).nearest(t, anywhere(r), excluded, 10, 16)
			if err != nil && !errors.Is(err, container.ErrDamaged) && !errors.Is(err, container.ErrPanic) {
				t.Fatal(err)
			}
		}
	})
}

func TestGraphDoesNotDependOnTheWorkers(t *testing.T) {
	_, windows := clustered(rand.New(rand.NewPCG(1, 2)), 600)
	one := newFixture(t, windows, 1)
	five := newFixture(t, windows, 5)
	if !bytes.Equal(one.graph.base.links, five.graph.base.links) {
		t.Error("one worker and five give different links")
	}
}

func TestPoorGraphGetsAWiderBeam(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	const rows = 1500
	scales := slices.Repeat([]float32{1. / 590}, rows)
	m := &matrix{lane, randomCodes(r, rows*lane), corpus.AppendVectors(nil, scales)}
	g, err := growGraph(t.Context(), m, 1, 2)
	must(t, err)
	// Random links lead nowhere in particular, like those among vectors without structure.
	order, _ := distinctRows(m)
	joined, probes := order[:rows-20], order[rows-20:]
	for _, row := range joined {
		g.setLinks(row, []uint32{(row + 1) % (rows - 20), r.Uint32N(rows - 20), r.Uint32N(rows - 20)})
	}
	g.upper = []layer{g.snapshot(joined[:1])}
	poor := new(linker).calibrate(g, joined, probes)
	if g.width > 2*minWidth || poor < 8*minWidth {
		t.Errorf("the beam is %d for good links and %d for poor ones", g.width, poor)
	}
}

func TestVectorsWithoutStructureGetNoGraph(t *testing.T) {
	const dimensions = 2 * lane
	r := rand.New(rand.NewPCG(9, 10))
	m := &matrix{stride: dimensions}
	for range MinGraphRows {
		for range dimensions {
			m.codes = append(m.codes, byte(r.IntN(255)-127))
		}
		m.scales = corpus.AppendVectors(m.scales, []float32{1})
	}
	g, err := growGraph(t.Context(), m, MinGraphRows, 2)
	must(t, err)
	if g != nil {
		t.Errorf("there is a graph, with a beam of %d", g.width)
	}
}

func TestBuildCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m := &matrix{lane, randomCodes(rand.New(rand.NewPCG(1, 2)), 3*lane), corpus.AppendVectors(nil, []float32{1, 1, 1})}
	if _, err := growGraph(ctx, m, 1, 2); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBeamKeepsTheBestAndWhatIsBarredAmongThem(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for width := 1; width < 40; width++ {
		var b beam
		var all []node
		b.reset(width)
		for row := range uint32(200) {
			score := float32(r.IntN(100) - 50)
			n := newNode(row, score) | barred*node(r.IntN(2))
			if n.row() != row || n.score() != score {
				t.Fatalf("row %d with %v comes back as %d with %v", row, score, n.row(), n.score())
			}
			all = append(all, n)
			if n > b.floor {
				b.insert(n)
			}
		}
		itemOf := func(n node) top.Item { return top.Item{Score: float64(n.score()), Chunk: n.row()} }
		slices.SortFunc(all, func(x, y node) int { return top.Compare(itemOf(x), itemOf(y)) })
		end := 0
		for free := 0; free < width; end++ {
			if all[end]&barred == 0 {
				free++
			}
		}
		if !slices.Equal(b.nodes, all[:end]) {
			t.Fatalf("width %d: got %x, want %x", width, b.nodes, all[:end])
		}
	}
}
