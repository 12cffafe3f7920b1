package vector

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/anole/anole/index/internal/container"
)

// errHopeless ends the growth of a graph that no search would walk.
var errHopeless = errors.New("the vectors have too little structure for a graph")

// growGraph links the rows of m. It returns nil if they are better scanned, which is so if fewer than minRows are
// distinct, or if the vectors turn out to have too little structure.
//
// Nodes join in batches. Those of a batch all search the graph as it was before
// them, and only then are linked back to (as in ParlayANN, Manohar et al.,
// 2024). So the workers need no locks, and the outcome does not depend on their
// number or timing. The order is random, which makes the graph at an earlier
// size a fair sample of itself: copies taken on the way are the upper layers.
func growGraph(ctx context.Context, m *matrix, minRows, workers int) (*graph, error) {
	if m.count() < minRows || m.count() > maxGraphRows {
		return nil, nil
	}
	order, twins := distinctRows(m)
	if len(order) < minRows {
		return nil, nil
	}
	// The seed is fixed, so that the same vectors always give the same bytes.
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	g := &graph{matrix: m, twins: twins, base: layer{links: make([]byte, m.count()*linksSize)}}
	for row := range uint32(m.count()) {
		g.setLinks(row, nil)
	}

	// The last rows are held back as probes, until the graph has been calibrated with them.
	withoutProbes := len(order) - min(probeCount, len(order)/2)
	probes := order[withoutProbes:]
	sizes := []int{withoutProbes}
	for size := len(order) / layerRatio; size >= layerRatio; size /= layerRatio {
		sizes = append(sizes, size)
	}

	linkers := make([]linker, workers)
	joined := 1
	nextTrial := max(len(order)/firstTrialPart, minTrialRows)
	growTo := func(size int) error {
		for joined < size {
			batch := order[joined:min(joined+1+joined/batchPart, size)]
			if err := g.join(ctx, linkers, batch); err != nil {
				return err
			}
			joined += len(batch)
			if joined < nextTrial || joined >= withoutProbes {
				continue
			}
			width := linkers[0].calibrate(g, order[:joined], probes)
			if isHopeless(width, joined, m.count()) {
				return errHopeless
			}
			nextTrial *= 2
		}
		return nil
	}
	for _, size := range slices.Backward(sizes) {
		g.upper = append(g.upper, g.snapshot(order[:joined]))
		err := growTo(size)
		if errors.Is(err, errHopeless) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
	}

	g.width = linkers[0].calibrate(g, order[:joined], probes)
	if err := growTo(len(order)); err != nil {
		return nil, err
	}
	return g, linkers[0].adoptOrphans(ctx, g, order)
}

// distinctRows returns the first of each set of equal rows, and [graph.twins].
func distinctRows(m *matrix) (firsts []uint32, twins []byte) {
	seed := maphash.MakeSeed()
	latest := make(map[uint64]uint32, m.count())
	for row := range uint32(m.count()) {
		hash := maphash.Bytes(seed, m.row(row)) ^ uint64(math.Float32bits(m.scale(row)))
		before, ok := latest[hash]
		if ok && bytes.Equal(m.row(before), m.row(row)) {
			if twins == nil {
				twins = make([]byte, 4*m.count())
			}
			binary.LittleEndian.PutUint32(twins[4*before:], row)
		} else {
			firsts = append(firsts, row)
		}
		latest[hash] = row
	}
	return firsts, twins
}

// snapshot copies the present links of some rows, as an upper layer.
func (g *graph) snapshot(rows []uint32) (l layer) {
	for _, row := range slices.Sorted(slices.Values(rows)) {
		l.rows = binary.LittleEndian.AppendUint32(l.rows, row)
		l.links = append(l.links, g.base.linksOf(row)[:]...)
	}
	return l
}

// join adds a batch of nodes in two phases: each chooses its links, and then its neighbours link back.
func (g *graph) join(ctx context.Context, linkers []linker, batch []uint32) error {
	// Chunks of one document look at the same nodes, which then stay in the cache.
	slices.Sort(batch)
	linkers = linkers[:min(len(linkers), len(batch))]
	var taken atomic.Int64
	err := inParallel(linkers, func(l *linker, _ int) error {
		for i := taken.Add(1) - 1; i < int64(len(batch)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
			l.linkFrom(g, batch[i])
			if i%16 == 0 {
				runtime.Gosched() // A search in this process should not have to wait for a whole time slice.
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}

	// Each neighbour belongs to one worker, so no two write the same links.
	return inParallel(linkers, func(l *linker, worker int) error {
		for _, row := range batch {
			links := g.base.linksOf(row)
			for i := range links.used(row) {
				neighbour := links.at(i)
				if int(neighbour)%len(linkers) == worker {
					l.linkBack(g, neighbour, row)
				}
			}
		}
		return nil
	})
}

func inParallel(linkers []linker, work func(l *linker, worker int) error) error {
	var workers errgroup.Group
	for i := range linkers {
		workers.Go(func() error {
			return container.Guard(func() error { return work(&linkers[i], i) })
		})
	}
	return workers.Wait()
}
