package vector

import (
	"context"
	"math"
	"slices"
)

// usualLinks leaves each node one free place, which [linker.adoptOrphans] may need.
const usualLinks = degree - 1

// linker chooses the links of a graph's base. It holds only scratch memory.
type linker struct {
	walker
	candidates []node
	chosen     []uint32
}

// linkFrom gives a new node its links.
func (l *linker) linkFrom(g *graph, row uint32) {
	l.walk(g, g.row(row), buildWidth, math.MaxInt, nil)
	g.setLinks(row, l.choose(g, row, l.nodes, newLinks))
}

// linkBack adds a link, and thins a node's links if they are then too many.
func (l *linker) linkBack(g *graph, from, to uint32) {
	links := g.base.linksOf(from)
	used := links.used(from)
	if used < usualLinks {
		links.set(used, to)
		return
	}

	for i := range usualLinks {
		l.rows[i] = links.at(i)
	}
	l.rows[usualLinks] = to
	dots(l.dots[:], g.row(from), g.codes, l.rows[:])
	l.candidates = l.candidates[:0]
	for i, row := range l.rows {
		l.candidates = append(l.candidates, newNode(row, float32(l.dots[i])*g.scale(row)))
	}
	slices.Sort(l.candidates)
	slices.Reverse(l.candidates)
	g.setLinks(from, l.choose(g, from, l.candidates, usualLinks))
}

// choose goes through a node's candidates, best first, and takes each that is nearer to the node than to any that
// was taken before. Links thus point in all directions, and not only into the nearest cluster.
func (l *linker) choose(g *graph, row uint32, candidates []node, most int) []uint32 {
	l.chosen = l.chosen[:0]
	for _, c := range candidates {
		if l.leadsTo(g, c.row(), c.score()*g.scale(row)) {
			continue
		}
		l.chosen = append(l.chosen, c.row())
		if len(l.chosen) == most {
			break
		}
	}
	return l.chosen
}

// leadsTo reports whether a chosen node has more than a given cosine with row.
func (l *linker) leadsTo(g *graph, row uint32, cosine float32) bool {
	codes, scale := g.row(row), g.scale(row)
	for some := range slices.Chunk(l.chosen, group) {
		dots(l.dots[:], codes, g.codes, some)
		for i, other := range some {
			if float32(l.dots[i])*g.scale(other)*scale > cosine {
				return true
			}
		}
	}
	return false
}

func (g *graph) setLinks(row uint32, to []uint32) {
	links := g.base.linksOf(row)
	for i := range degree {
		if i < len(to) {
			links.set(i, to[i])
		} else {
			links.set(i, row)
		}
	}
}

// adoptOrphans links to the nodes that thinning has cut off from the entry,
// which no search could find.
func (l *linker) adoptOrphans(ctx context.Context, g *graph, rows []uint32) error {
	var reached rowSet
	reached.reset(g.count())
	g.reach(reached, g.entry())
	for _, orphan := range rows {
		if reached.has(orphan) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		l.walk(g, g.row(orphan), buildWidth, math.MaxInt, func(row uint32) bool {
			return !reached.has(row) || g.base.linksOf(row).used(row) == degree
		})
		i := slices.IndexFunc(l.nodes, func(n node) bool { return n&barred == 0 })
		if i >= 0 {
			parent := l.nodes[i].row()
			links := g.base.linksOf(parent)
			links.set(links.used(parent), orphan)
			g.reach(reached, orphan)
		}
	}
	return nil
}

// reach adds a node, and all that it leads to, to a set.
func (g *graph) reach(reached rowSet, from uint32) {
	reached.add(from)
	for queue := []uint32{from}; len(queue) > 0; queue = queue[1:] {
		links := g.base.linksOf(queue[0])
		for i := range degree {
			if reached.add(links.at(i)) == 1 {
				queue = append(queue, links.at(i))
			}
		}
	}
}
