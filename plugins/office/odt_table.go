package office

import (
	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/grid"
)

// maxRepeatedBytes bounds the text that repeated cells may expand to in one document. One attribute can repeat a cell a
// million times.
const maxRepeatedBytes = 1 << 20

func (o *odt) table(e element) {
	rows := func(use func(tableRow)) { odtRows(e, false, use) }
	o.writeTable(rows, o.addRow, o.blocks)
}

// odtRows calls use with each row below an element. Rows may lie in groups, one of which is the header.
func odtRows(parent element, isHeader bool, use func(tableRow)) {
	for child := range parent.children {
		if child.name == "table-row" {
			use(tableRow{child.tree(), isHeader})
		} else {
			odtRows(child, isHeader || child.name == "table-header-rows", use)
		}
	}
}

type odtCell struct {
	text          string
	columns, rows int
}

// addRow adds a row to a table. It leaves out the <covered-table-cell> elements, since the merged cell that covers them
// already gives its span.
func (o *odt) addRow(table *grid.Table, row tableRow) {
	var cells []odtCell
	size := 0
	for n := range row.node.All("table-cell") {
		cell := odtCell{
			text:    compose.Squeeze(o.text(n)),
			columns: number(n.Attr("number-columns-spanned")),
			rows:    number(n.Attr("number-rows-spanned")),
		}
		for range o.repetitions(n.Attr("number-columns-repeated"), len(cell.text), 1) {
			cells = append(cells, cell)
			size += len(cell.text)
		}
	}
	for range o.repetitions(row.node.Attr("number-rows-repeated"), size, len(cells)) {
		table.AddRow(row.isHeader)
		for _, cell := range cells {
			table.AddCell(cell.text, cell.columns, cell.rows)
		}
	}
}

// repetitions returns how often to write some cells, which have size bytes of text in all.
func (o *odt) repetitions(attribute string, size, cells int) int {
	// Tables that come from a spreadsheet end in thousands of empty cells.
	const maxEmpty = 64
	wanted := max(number(attribute), 1) - 1
	if size == 0 {
		wanted = min(wanted, maxEmpty)
	}
	cost := max(size+cells, 1)
	allowed := min(wanted, (maxRepeatedBytes-o.repeated)/cost)
	o.repeated += allowed * cost
	if allowed < wanted && size > 0 {
		o.Warn("a table repeats its cells so often that some of the copies were left out")
	}
	return 1 + allowed
}
