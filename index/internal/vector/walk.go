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
	// isBarred reports whether a node may not be returned. It is nil if there is no filter.
	isBarred func(row uint32) bool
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
func (w *walker) walk(g *graph, query []byte, width, budget int, isBarred func(uint32) bool) bool {
	w.graph = g
	w.query = query
	w.descend(width)

	// The base is searched from the nodes that the descent has found, and only there does the filter apply.
	w.seeds = append(w.seeds[:0], w.nodes...)
	w.isBarred = isBarred
	w.budget = budget
	w.reset(width)
	w.visited.reset(g.count())
	for _, n := range w.seeds {
		w.visited.add(n.row())
		n &^= expanded
		if n > w.floor {
			w.admit(n)
		}
	}
	return w.explore(&g.base)
}

// descend goes down the upper layers. It keeps a narrow beam, because a single path often ends in the wrong cluster.
func (w *walker) descend(width int) {
	g := w.graph
	w.isBarred = nil
	w.budget = math.MaxInt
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
}

// explore follows the links of the best unexpanded node until there is none. It reports false if it gave up.
func (w *walker) explore(l *layer) bool {
	for w.budget > 0 && len(w.nodes) <= maxBeam {
		row, ok := w.pop()
		if !ok {
			return true
		}
		// Every link is written to rows, but only one that is new advances the count, which spares a branch.
		links := l.linksOf(row)
		visited := w.visited
		fresh := 0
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

// offer scores some rows, and puts those that are good enough in the beam.
func (w *walker) offer(rows []uint32) {
	dots(w.dots[:], w.query, w.codes, rows)
	// Scoring all before judging any lets the loads of their scales overlap.
	var scored [degree]node
	count := 0
	for i, row := range rows {
		n := newNode(row, float32(w.dots[i])*w.scale(row))
		scored[count%degree] = n
		if n > w.floor {
			count++
		}
	}
	for _, n := range scored[:count] {
		if n > w.floor {
			prefetch((*links)(w.base.links[int(n.row())*linksSize:]))
			w.admit(n)
		}
	}
}

func (w *walker) admit(n node) {
	if w.isBarred != nil && w.isBarred(n.row()) {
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
