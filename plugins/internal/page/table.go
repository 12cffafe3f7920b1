package page

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/grid"
)

// row is a table's row, with the cells that can be seen.
type row struct {
	cells              []*html.Node
	isHeader, isStruck bool
	// rowsLeft counts the rows from this one to the end of its group, beyond which no cell reaches.
	rowsLeft int
}

// table writes a table of data. For a table that only lays the page out, it writes nothing and returns false.
func (p *printer) table(n *html.Node) bool {
	rows := rowsOf(n)
	if p.code || !p.flat && isLayout(n, rows) {
		return false
	}
	for child := range n.ChildNodes() {
		if child.DataAtom == atom.Caption {
			p.node(child)
		}
	}
	if p.flat {
		p.flatTable(rows)
		return true
	}
	var table grid.Table
	for _, r := range rows {
		table.AddRow(r.isHeader)
		for _, cell := range r.cells {
			rowSpan := numberOr(cell, "rowspan", 1)
			if rowSpan == 0 || rowSpan > r.rowsLeft {
				rowSpan = r.rowsLeft
			}
			table.AddCell(p.cellText(r, cell), numberOr(cell, "colspan", 1), rowSpan)
			if cell.DataAtom == atom.Th {
				table.StressCell()
			}
		}
	}
	table.Write(p.Writer)
	return true
}

// flatTable writes a table that is in a cell or a heading, as in "Size, Price; S, 3; M, 4".
func (p *printer) flatTable(rows []row) {
	var lines []string
	for _, r := range rows {
		texts := make([]string, len(r.cells))
		for i, cell := range r.cells {
			texts[i] = p.cellText(r, cell)
		}
		line := strings.Trim(strings.Join(texts, ", "), ", ")
		if line != "" {
			lines = append(lines, line)
		}
	}
	// The cells' texts are marked as struck out already.
	p.style.Struck = false
	p.add(strings.Join(lines, "; "))
}

func (p *printer) cellText(r row, cell *html.Node) string {
	outer := p.style
	p.style.Struck = outer.Struck || r.isStruck || styleOf(cell).Struck
	text := p.flatText(cell, false)
	p.style = outer
	text = compose.Squeeze(text)
	if text == "" {
		return iconName(cell)
	}
	return text
}

// iconName returns what a screen reader says for a cell that shows only an icon, such as a tick.
func iconName(n *html.Node) string {
	name := cmp.Or(Attr(n, "aria-label"), Attr(n, "title"))
	for child := range n.ChildNodes() {
		switch {
		case name != "":
		case child.DataAtom == atom.Title && child.FirstChild != nil:
			name = child.FirstChild.Data
		case child.Type == html.ElementNode && child.DataAtom != atom.Table && !isInvisible(child):
			name = iconName(child)
		}
	}
	return compose.Squeeze(name)
}

// rowsOf returns a table's own rows as a browser shows them: the head first, and the foot last.
func rowsOf(table *html.Node) []row {
	var rows []row
	for _, kind := range []atom.Atom{atom.Thead, atom.Tbody, atom.Tfoot} {
		for _, group := range visibleChildren(table, kind) {
			members := visibleChildren(group, atom.Tr)
			for i, tr := range members {
				r := row{cells: visibleChildren(tr, atom.Td, atom.Th), rowsLeft: len(members) - i}
				r.isHeader = kind == atom.Thead || namesColumns(r.cells)
				r.isStruck = styleOf(group).Struck || styleOf(tr).Struck
				rows = append(rows, r)
			}
		}
	}
	return rows
}

func visibleChildren(n *html.Node, names ...atom.Atom) []*html.Node {
	var children []*html.Node
	for child := range n.ChildNodes() {
		if slices.Contains(names, child.DataAtom) && !isInvisible(child) {
			children = append(children, child)
		}
	}
	return children
}

// namesColumns is true of a row of <th>, whose first cell may be an empty <td>.
func namesColumns(cells []*html.Node) bool {
	if len(cells) > 1 && cells[0].DataAtom == atom.Td && cells[1].DataAtom == atom.Th && plainText(cells[0]) == "" {
		cells = cells[1:]
	}
	isValue := func(cell *html.Node) bool { return cell.DataAtom == atom.Td || Attr(cell, "scope") == "row" }
	return len(cells) > 0 && !slices.ContainsFunc(cells, isValue)
}

// isLayout reports whether a table only arranges the parts of a page, rather than holding data. A table with a header
// row is taken for data unless the evidence is strong.
func isLayout(table *html.Node, rows []row) bool {
	hasHeader := slices.ContainsFunc(rows, func(r row) bool { return r.isHeader })
	var longest, wideRows int
	hasTable := false
	for _, r := range rows {
		if len(r.cells) > 1 {
			wideRows++
		}
		for _, cell := range r.cells {
			length := 0
			for n := range cell.Descendants() {
				switch {
				case n.Type == html.TextNode && !isInvisible(n.Parent):
					length += len(strings.TrimSpace(n.Data))
				case n.DataAtom == atom.Table:
					hasTable = true
				case n.DataAtom == atom.H1 || n.DataAtom == atom.H2:
					return true
				case (n.DataAtom == atom.H3 || n.DataAtom == atom.Pre) && !hasHeader:
					return true
				}
			}
			longest = max(longest, length)
		}
	}

	// A cell with more bytes of text than these holds a part of a page rather than a value.
	const maxUnderHeader, maxAroundTable, maxOtherwise = 10_000, 300, 2000
	switch {
	case hasHeader && wideRows > 0:
		return longest > maxUnderHeader
	case hasTable:
		return wideRows < 2 || longest > maxAroundTable || hasWord(table, "role", "presentation", "none")
	}
	return longest > maxOtherwise
}
