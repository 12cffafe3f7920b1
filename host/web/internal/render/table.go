package render

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/anole/anole/sdk"
)

// table returns the visible rows of a table below its header, or nil if there are none.
func (m *markdown) table(table *gfm.Table) *Node {
	header := table.FirstChild()
	headerNode := m.row(header, "th")
	var rows []*Node
	body := header.NextSibling()
	if body != nil {
		for row := range body.Children() {
			rows = appendIfVisible(rows, m.row(row, "td"))
		}
	}
	if headerNode == nil && len(rows) == 0 {
		return nil
	}
	if headerNode == nil {
		// The header lies above the visible text, and is only repeated. This keeps the passage from being marked in it.
		m.isInCitedBlock = true
		headerNode = element("tr", "", m.cells(header, "th")...)
	}
	return element("table", "", append([]*Node{headerNode}, rows...)...)
}

func (m *markdown) row(row ast.Node, tag string) *Node {
	return m.block("tr", m.lineOf(row), func() []*Node { return m.cells(row, tag) })
}

func (m *markdown) cells(row ast.Node, tag string) []*Node {
	line := m.lineOf(row)
	return m.whole(line, func() []*Node {
		var cells []*Node
		for child := range row.Children() {
			cell := child.(*gfm.TableCell)
			node := element(tag, "", m.words(cell)...)
			if cell.Alignment == gfm.AlignRight {
				node.Class = "right"
			}
			cells = append(cells, node)
		}
		// Markdown drops the cells that the header has no column for, but a hit may be in one of them.
		extra := sdk.Range{Start: rangeOfCells(row).End, End: line.End}
		extra.Start = extra.End - len(strings.TrimLeft(m.source(extra), cellPadding))
		if !isEmpty(extra) {
			cells = append(cells, element(tag, "", m.text(extra)...))
		}
		return cells
	})
}

// cellPadding is what stands between the texts of two cells.
const cellPadding = " \t|"

// lineOf returns the range of a row from its first text to its last.
func (m *markdown) lineOf(row ast.Node) sdk.Range {
	line := rangeOfCells(row)
	if line.End > 0 {
		rest, _, _ := strings.Cut(m.Text[line.End:], "\n")
		line.End += len(strings.TrimRight(rest, cellPadding))
	}
	return line
}

func rangeOfCells(row ast.Node) sdk.Range {
	var all sdk.Range
	for child := range row.Children() {
		cell := child.(*gfm.TableCell)
		if len(cell.Source()) == 0 {
			continue
		}
		if all.End == 0 {
			all.Start = rangeOf(cell).Start
		}
		all.End = rangeOf(cell).End
	}
	return all
}

// isBareTable reports whether a paragraph is a table without a header, which Markdown does not have.
func (m *markdown) isBareTable(block ast.BlockNode) bool {
	if len(block.Source()) == 0 {
		return false
	}
	for line := range strings.Lines(m.source(rangeOf(block))) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "| ") || !strings.HasSuffix(line, " |") {
			return false
		}
	}
	return true
}

func (m *markdown) bareTable(block ast.BlockNode) *Node {
	table := element("table", "")
	for _, line := range m.split(m.trim(rangeOf(block)), "\n") {
		row := m.block("tr", line, func() []*Node {
			return m.whole(line, func() []*Node { return m.bareCells(m.trim(line)) })
		})
		table.Children = appendIfVisible(table.Children, row)
	}
	if len(table.Children) == 0 {
		return nil
	}
	return table
}

func (m *markdown) bareCells(line sdk.Range) []*Node {
	line.Start += len("|")
	cells := m.split(line, " |")
	var nodes []*Node
	for _, cell := range cells[:len(cells)-1] {
		nodes = append(nodes, element("td", "", m.extractedLine(m.trim(cell))...))
	}
	return nodes
}
