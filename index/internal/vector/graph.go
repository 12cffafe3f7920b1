package vector

import (
	"encoding/binary"
	"fmt"
	"sort"

	"github.com/anole/anole/index/internal/container"
)

// matrix is the int8 vectors of a space.
type matrix struct {
	stride        int
	codes, scales []byte
}

func (m *matrix) count() int               { return len(m.scales) / 4 }
func (m *matrix) row(row uint32) []byte    { return m.codes[int(row)*m.stride:][:m.stride] }
func (m *matrix) scale(row uint32) float32 { return floatAt(m.scales, int(row)) }

// degree is the most links that a node has. They fill two cache lines.
const (
	degree    = 32
	linksSize = 4 * degree
)

// links are the rows that a node leads to. Spare places, which come last, hold the node's own row. A walk has
// visited that already and skips it, so no count of links is stored.
type links [linksSize]byte

func (l *links) at(i int) uint32       { return binary.LittleEndian.Uint32(l[4*i:]) }
func (l *links) set(i int, row uint32) { binary.LittleEndian.PutUint32(l[4*i:], row) }

// used returns the number of links of the node at row.
func (l *links) used(row uint32) int {
	return sort.Search(degree, func(i int) bool { return l.at(i) == row })
}

// layer is one level of a graph.
type layer struct {
	// rows are the layer's nodes (u32), ascending. The base has none, because it
	// has links for every row.
	rows  []byte
	links []byte
}

func (l *layer) linksOf(row uint32) *links {
	i := int(row)
	if l.rows != nil {
		i = sort.Search(len(l.rows)/4, func(i int) bool { return uint32At(l.rows, i) >= row })
	}
	return (*links)(l.links[i*linksSize:])
}

// graph is a hierarchical navigable small world (Malkov and Yashunin, 2018).
//
// Of rows with the same codes only the first is a node. Copies would otherwise
// link to nothing but each other, and trap a walk.
type graph struct {
	*matrix
	// upper are the layers above the base, which are ever larger samples of the nodes. The first holds only the entry.
	upper []layer
	base  layer
	// twins gives each row the next row with the same codes (u32), or 0. It is empty if all rows differ.
	twins []byte
	// width is that of a beam that finds nearly all of a query's nearest few.
	width int
}

func layerSection(space string, layer int, part string) string {
	return section(space, fmt.Sprintf("%d/%s", layer, part))
}

func (g *graph) write(out *container.Writer, space string) {
	for i, l := range g.upper {
		out.Put(layerSection(space, i, "rows"), l.rows)
		out.Put(layerSection(space, i, "links"), l.links)
	}
	out.Put(section(space, "links"), g.base.links)
	out.Put(section(space, "twins"), g.twins)
}

func openGraph(f *container.File, space string, m *matrix, shape Shape) (*graph, error) {
	g := &graph{
		matrix: m,
		width:  shape.Width,
		base:   layer{links: f.Bytes(section(space, "links"))},
		twins:  f.Bytes(section(space, "twins")),
	}
	twinsFit := len(g.twins) == 0 || len(g.twins) == 4*m.count()
	fits := g.width > 0 && len(g.base.links) == m.count()*linksSize && twinsFit
	for i := 0; fits && i < shape.Layers; i++ {
		l := layer{rows: f.Bytes(layerSection(space, i, "rows")), links: f.Bytes(layerSection(space, i, "links"))}
		g.upper = append(g.upper, l)
		fits = len(l.rows) > 0 && len(l.links) == len(l.rows)*degree
	}
	if !fits {
		return nil, container.Damaged("the graph of the space %q does not fit it", space)
	}
	return g, nil
}

func (g *graph) entry() uint32 { return uint32At(g.upper[0].rows, 0) }

// twin returns the next row with the same codes, if there is one. Rows must
// ascend, so a damaged chain still ends.
func (g *graph) twin(row uint32) (uint32, bool) {
	if len(g.twins) == 0 {
		return 0, false
	}
	next := uint32At(g.twins, int(row))
	return next, next > row
}

func uint32At(data []byte, i int) uint32 { return binary.LittleEndian.Uint32(data[4*i:]) }
