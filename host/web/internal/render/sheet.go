package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// A sheet is stored as one line to a row, with the name of its column before each value:
//
//	Item | Price
//	Item: Glue | Price: 3
//
// This file puts the values back under their names.
const (
	cellSeparator = " | "
	nameSeparator = ": "
	// maxAddedColumns bounds the columns of a table that its header does not name.
	maxAddedColumns = 100
)

// A table is a run of rows that share their columns.
type table struct {
	// columns is empty if the rows do not name theirs.
	columns []*column
	// added is how many of the columns the header does not name.
	added int
	// header is nil if the header is not among the visible lines.
	header *Node
	rows   []row
}

type column struct {
	name   string
	isUsed bool
}

type row struct {
	*Node
	// values is nil in a table without named columns, where the row's cells are its Children already.
	values map[*column]*Node
}

func (r *renderer) sheet() []*Node {
	rowNumbers := r.rowNumbers()
	lines := r.split(sdk.Range{End: len(r.Text)}, "\n")
	current := &table{}
	if r.StartsMidway && len(lines) > 1 && hasNames(r.source(lines[1])) {
		// The header lies further up, so the columns are learnt from the rows.
		current.columns = []*column{{}}
	}

	var nodes []*Node
	for i, line := range lines {
		if line.Start >= r.visible.End {
			break
		}
		text := r.source(line)
		isRow := rowNumbers[line.Start] != 0 || strings.Contains(text, cellSeparator)
		isSheetName := strings.HasPrefix(text, "#") && !isRow
		isHeader := i+1 < len(lines) && namesValuesIn(text, r.source(lines[i+1]))
		if text == "" || isSheetName || isHeader {
			nodes = append(nodes, current.nodes()...)
			current = &table{}
		}
		switch {
		case text == "":
		case isSheetName:
			line.Start = line.End - len(strings.TrimLeft(text, "# "))
			nodes = appendIfVisible(nodes, r.block("h2", line, func() []*Node { return r.text(line) }))
		case isHeader:
			r.addHeader(current, line, rowNumbers[line.Start])
		default:
			r.addRow(current, line, rowNumbers[line.Start])
		}
	}
	return append(nodes, current.nodes()...)
}

// rowNumbers returns the row of each line of the chunks, keyed by where the line starts.
func (r *renderer) rowNumbers() map[int]int {
	numbers := map[int]int{}
	for _, chunk := range r.Chunks {
		lines := r.split(chunk.Range, "\n")
		lines[0].Start = r.lineStart(chunk.Start)
		for i, number := range chunk.RowOfEachLine(r.source(chunk.Range)) {
			numbers[lines[i].Start] = number
		}
	}
	return numbers
}

// hasNames reports whether most cells of a row start with a name.
func hasNames(row string) bool {
	cells := strings.Split(row, cellSeparator)
	named := 0
	for _, cell := range cells {
		if strings.Contains(cell, nameSeparator) {
			named++
		}
	}
	return 2*named > len(cells)
}

// namesValuesIn reports whether a line is the header of the row below it.
func namesValuesIn(line, below string) bool {
	names := map[string]bool{}
	for name := range strings.SplitSeq(line, cellSeparator) {
		names[strings.TrimRight(name, ": ")] = true
	}
	for cell := range strings.SplitSeq(below, cellSeparator) {
		name, _, isNamed := strings.Cut(cell, nameSeparator)
		if isNamed && names[name] {
			return true
		}
	}
	return false
}

func (r *renderer) addHeader(t *table, line sdk.Range, number int) {
	// The first column may have no name.
	t.columns = []*column{{}}
	for name := range strings.SplitSeq(r.source(line), cellSeparator) {
		t.columns = append(t.columns, &column{name: strings.TrimRight(name, ": "), isUsed: r.isVisible(line)})
	}
	t.header = r.block("tr", line, func() []*Node { return nil })
	if t.header != nil {
		t.header.Number = number
	}
}

func (r *renderer) addRow(t *table, line sdk.Range, number int) {
	added := row{}
	added.Node = r.block("tr", line, func() []*Node {
		return r.whole(line, func() []*Node {
			cells := r.split(line, cellSeparator)
			if len(t.columns) > 0 {
				added.values = r.valuesByColumn(t, cells)
				return nil
			}
			var nodes []*Node
			for _, cell := range cells {
				nodes = append(nodes, element("td", "", r.text(cell)...))
			}
			return nodes
		})
	})
	if added.Node != nil {
		added.Number = number
		t.rows = append(t.rows, added)
	}
}

func (r *renderer) valuesByColumn(t *table, cells []sdk.Range) map[*column]*Node {
	values := map[*column]*Node{}
	previous := 0
	for _, cell := range cells {
		index := t.columnOf(r.source(cell), previous, values)
		if index < 0 {
			// A cell without a name opens its row, or is the rest of a value that has the separator in it.
			index = previous
		} else {
			cell.Start += len(t.columns[index].name) + len(nameSeparator)
		}
		column := t.columns[index]
		column.isUsed = true
		if values[column] == nil {
			values[column] = element("td", "")
		} else {
			cell.Start -= len(cellSeparator)
		}
		values[column].Children = append(values[column].Children, r.text(cell)...)
		previous = index
	}
	return values
}

// columnOf returns the index of the column that a cell names, or -1. A new name becomes the column after the previous.
func (t *table) columnOf(cell string, previous int, taken map[*column]*Node) int {
	for step := 1; step < len(t.columns); step++ {
		index := (previous + step) % len(t.columns)
		column := t.columns[index]
		value, hasName := strings.CutPrefix(cell, column.name)
		if hasName && index > 0 && strings.HasPrefix(value, nameSeparator) && taken[column] == nil {
			return index
		}
	}
	name, _, isNamed := strings.Cut(cell, nameSeparator)
	if !isNamed || t.added == maxAddedColumns {
		return -1
	}
	t.added++
	t.columns = slices.Insert(t.columns, previous+1, &column{name: name})
	return previous + 1
}

// nodes returns the table's element, or nothing if none of it is visible. Empty columns are left out.
func (t *table) nodes() []*Node {
	if t.header == nil && len(t.rows) == 0 {
		return nil
	}
	columns := slices.DeleteFunc(t.columns, func(c *column) bool { return !c.isUsed })
	result := element("table", "sheet")
	if len(columns) > 0 {
		header := cmp.Or(t.header, element("tr", ""))
		for _, column := range columns {
			header.Children = append(header.Children, element("th", "", &Node{Text: column.name}))
		}
		result.Children = append(result.Children, header)
	}
	for _, row := range t.rows {
		for _, column := range columns {
			row.Children = append(row.Children, cmp.Or(row.values[column], element("td", "")))
		}
		result.Children = append(result.Children, row.Node)
	}
	return []*Node{result}
}

func appendIfVisible(nodes []*Node, node *Node) []*Node {
	if node == nil {
		return nodes
	}
	return append(nodes, node)
}
