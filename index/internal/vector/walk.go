package vector

import (
	"math"
	"slices"

	"github.com/anole/anole/index/internal/top"
)

// walker searches graphs. It holds only scratch memory.
type walker struct {
	beam
	*graph
	query []byte
	// bars says which nodes may not be returned. It may be nil.
	bars func(row uint32) bool
	// budget is how many more rows may be scored.
	budget  int
	visited rowSet
	seeds   []node
	found   []top.Item
	rows    [degree]uint32
	dots    [degree]int32
}

// walk leaves in the beam the nodes that are nearest to query, as many as width
// and the barred ones among them. Their scores lack the query's scale. It
// reports false if it gave up, having scored budget rows or met too many that
// are barred.
//
// No row is visited twice in a layer, so it ends whatever the links are.
func (w *walker) walk(g *graph, query []byte, width, budget int, bars func(uint32) bool) bool {
	w.graph, w.query, w.bars, w.budget = g, query, nil, math.MaxInt
	// A single path down often ends in the wrong cluster.
	w.reset(1 + width/upperNarrowing)
	w.visited.reset(g.count())
	w.rows[0] = g.entry()
	w.visited.add(w.rows[0])
	w.offer(w.rows[:1])
	for i := 1; i < len(g.upper); i++ {
		// What fell out of the beam could not get back in, so it stays visited.
		for j := range w.nodes {
			w.nodes[j] &^= expanded
		}
		w.next = 0
		w.explore(&g.upper[i])
	}

	w.seeds, w.bars, w.budget = append(w.seeds[:0], w.nodes...), bars, budget
	w.reset(width)
	w.visited.reset(g.count())
	for _, n := range w.seeds {
		w.visited.add(n.row())
		if n &^= expanded; n > w.floor {
			w.admit(n)
		}
	}
	return w.explore(&g.base)
}

func (w *walker) explore(l *layer) bool {
	for w.budget > 0 && len(w.nodes) <= maxBeam {
		row, ok := w.pop()
		if !ok {
			return true
		}
		links, visited, fresh := l.linksOf(row), w.visited, 0
		for i := range degree {
			next := links.at(i)
			w.rows[fresh%degree] = next
			fresh += visited.add(next)
		}
		w.budget -= fresh
		w.offer(w.rows[:fresh])
	}
	return false
}

func (w *walker) offer(rows []uint32) {
	dots(w.dots[:], w.query, w.codes, rows)
	// Scoring all before judging any lets the loads of their scales overlap.
	var scored [degree]node
	kept := 0
	for i, row := range rows {
		n := newNode(row, float32(w.dots[i])*w.scale(row))
		if scored[kept%degree] = n; n > w.floor {
			kept++
		}
	}
	for _, n := range scored[:kept] {
		if n > w.floor {
			prefetch((*links)(w.base.links[int(n.row())*linksSize:]))
			w.admit(n)
		}
	}
}

func (w *walker) admit(n node) {
	if w.bars != nil && w.bars(n.row()) {
		n |= barred
	}
	w.insert(n)
}

// rowSet is a set of rows. Unlike a bitset.BitSet it never grows, so a damaged
// link is out of range, and adding takes no branch.
type rowSet []uint64

func (s *rowSet) reset(rows int) {
	words := (rows + 63) / 64
	*s = slices.Grow((*s)[:0], words)[:words]
	clear(*s)
}

// add returns 1 if the row is new, and otherwise 0.
func (s rowSet) add(row uint32) int {
	word := s[row/64]
	s[row/64] = word | 1<<(row%64)
	return int(^word >> (row % 64) & 1)
}

func (s rowSet) has(row uint32) bool { return s[row/64]>>(row%64)&1 != 0 }
