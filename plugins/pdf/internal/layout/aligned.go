package layout

import (
	"slices"
)

// These are in type sizes.
const (
	// widestRowGap is the most space between two rows of one table.
	widestRowGap = 3
	// widestHeaderGap is the most space between two lines of a header.
	widestHeaderGap = 1.3
)

// A tableFinder looks for tables by the way their text lines up. It needs no rules, but uses any that there are.
type tableFinder struct {
	bands []band
	drawn ruling
	// previous is the table that ends the page before, if there is one.
	previous *table
	// isTaken marks the bands that are in a table, and wasTried those that failed to make one.
	isTaken, wasTried []bool
}

// withAlignedTables replaces the pieces of each table by one line, at the place of the first of them.
func withAlignedTables(pieces []Line, drawn ruling, previous *table) []Line {
	f := tableFinder{drawn: drawn, previous: previous}
	f.bands = bandsOf(filter(pieces, func(piece Line) bool { return !piece.rotated }))
	f.isTaken = make([]bool, len(f.bands))
	f.wasTried = make([]bool, len(f.bands))
	// A seed is a band with several cells, from which a table may be grown. Members are the pieces of each band.
	members := make([][]int, len(f.bands))
	var seeds []int
	for i := range f.bands {
		b := &f.bands[i]
		for _, cell := range b.cells {
			members[i] = append(members[i], cell.order)
			f.isTaken[i] = f.isTaken[i] || cell.table != nil
		}
		b.joinCells()
		if len(b.cells) > 1 && len(b.cells) <= maxColumns {
			seeds = append(seeds, i)
		}
	}
	slices.SortStableFunc(seeds, func(a, b int) int { return weight(f.bands[b]) - weight(f.bands[a]) })

	owners := map[int]*[]Line{}
	for _, seed := range seeds {
		if f.isTaken[seed] || f.wasTried[seed] {
			continue
		}
		tables, from, to := f.tablesAround(seed)
		for i := from; i < to; i++ {
			f.wasTried[i] = true
			if tables == nil {
				continue
			}
			f.isTaken[i] = true
			for _, order := range members[i] {
				owners[order] = &tables
			}
		}
	}
	return replacePieces(pieces, owners)
}

// weight rates a band as the seed from which a table is grown. The more cells and amounts it has, the better it shows
// where the columns are.
func weight(b band) int {
	return 2*len(b.cells) + count(b.cells, func(cell fragment) bool { return isValue(cell.Text) })
}

// replacePieces substitutes tables for the pieces that they were made of. The map owners gives, by a piece's order, the
// lines that have taken it in. Those are put in the place of their first piece, and their other pieces are left out.
func replacePieces(pieces []Line, owners map[int]*[]Line) (replaced []Line) {
	if len(owners) == 0 {
		return pieces
	}
	for _, piece := range pieces {
		lines, isOwned := owners[piece.order]
		if !isOwned {
			replaced = append(replaced, piece)
			continue
		}
		for _, line := range *lines {
			line.order = piece.order
			replaced = append(replaced, line)
		}
		*lines = nil
	}
	return replaced
}

// tablesAround returns the bands that line up with one, and the tables that they make, if any.
func (f *tableFinder) tablesAround(seed int) (tables []Line, from, to int) {
	found := columns(nil).with(f.bands[seed].cells)
	last, found := f.walk(seed, 1, found)
	from, found = f.walk(seed, -1, found)
	from, to = f.oneTable(from, last+1, seed, found)
	found = columnsOf(f.bands[from:to])
	to = f.extendDown(to, found)
	top := f.extendUp(from, found)
	c := newCandidate(f.bands[top:to], from-top, f.drawn)
	isNearTop := from <= marginLines
	if !c.isTable() && (!isNearTop || !c.isRestOf(f.previous)) {
		return nil, from, to
	}
	for _, side := range c.sides() {
		tables = append(tables, side.line())
	}
	return tables, top, to
}
