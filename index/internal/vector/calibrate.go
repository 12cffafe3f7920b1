package vector

import (
	"math"
	"slices"
)

// calibrate returns the width of beam that searches of a graph need. That depends on the vectors: the more dimensions
// they really use, the less a link says about where to go next.
//
// Its test queries are the probes, which are rows that have not joined the graph. It doubles the width that they
// need, because real queries lie further from the corpus.
func (l *linker) calibrate(g *graph, joined, probes []uint32) int {
	floors := exactFloors(g.matrix, slices.Sorted(slices.Values(joined)), probes)
	width := minWidth / 2
	for ; width < maxBeam; width *= 2 {
		found := 0
		for i, probe := range probes {
			l.walk(g, g.row(probe), width, math.MaxInt, nil)
			for _, n := range l.nodes[:min(probeDepth, len(l.nodes))] {
				// The upper half of a node is its score, so a tie with the floor counts as found.
				if n>>32 >= floors[i]>>32 {
					found++
				}
			}
		}
		if float64(found) >= probeRecall*float64(probeDepth*len(probes)) {
			break
		}
	}
	return 2 * width
}

// isHopeless reports whether a graph that needs a beam of some width, with a part of its rows joined, will
// need one that costs more than a scan when it has them all. That is so for vectors that use all their
// directions alike, such as hashed words, whose beam grows at least with the square root of their number.
func isHopeless(width, joined, rows int) bool {
	expected := float64(width) * math.Sqrt(float64(rows)/float64(joined))
	return expected >= float64(widestWalk(rows/walkCost))
}

// widestWalk returns the width from which a scan is cheaper than a walk. budget is the number of rows that a walk
// can score in the time of the scan.
func widestWalk(budget int) int { return min(maxBeam, budget/rowsPerWidth) }

// exactFloors returns, for each probe, the worst of its probeDepth nearest rows.
func exactFloors(m *matrix, rows, probes []uint32) []node {
	beams := make([]beam, len(probes))
	products := make([]int32, batch)
	for i := range beams {
		beams[i].reset(probeDepth)
	}
	// Each batch is fetched from memory once, for all probes.
	for some := range slices.Chunk(rows, batch) {
		for i, probe := range probes {
			dots(products, m.row(probe), m.codes, some)
			for j, row := range some {
				n := newNode(row, float32(products[j])*m.scale(row))
				if n > beams[i].floor {
					beams[i].insert(n)
				}
			}
		}
	}
	floors := make([]node, len(probes))
	for i := range floors {
		floors[i] = beams[i].floor
	}
	return floors
}
