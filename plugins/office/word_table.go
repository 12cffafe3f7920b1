package office

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/markup"
)

func (w word) table(e element) {
	rows := func(use func(tableRow)) { w.rows(e, use) }
	w.writeTable(rows, w.addRow, w.blocks)
}

// rows calls use with each row that was not deleted. Content controls may wrap them.
func (w word) rows(parent element, use func(tableRow)) {
	isStyledHeader := false
	for child := range parent.children {
		switch child.name {
		case "tblPr":
			isStyledHeader = w.stylesFirstRow(child.tree())
		case "tr":
			row := child.tree()
			isHeader := isStyledHeader || isOn(row.Child("trPr", "tblHeader"))
			isStyledHeader = false
			if row.Child("trPr", "del") == nil {
				use(tableRow{row, isHeader})
			}
		default:
			w.rows(child, use)
		}
	}
}

// stylesFirstRow reports whether a table's first row looks like a header. Word switches firstRow on in every new
// table, so that counts only with a style that sets such a row apart.
func (w word) stylesFirstRow(properties *markup.Node) bool {
	const firstRowBit = 0x20
	look := properties.Child("tblLook")
	bits, _ := strconv.ParseUint(look.Attr("val"), 16, 16)
	if !isTrue(look.Attr("firstRow")) && (look.Attr("firstRow") != "" || bits&firstRowBit == 0) {
		return false
	}
	for _, style := range w.inherited(properties.Child("tblStyle").Attr("val")) {
		for region := range style.All("tblStylePr") {
			if region.Attr("type") == "firstRow" {
				return true
			}
		}
	}
	return false
}

type wordCell struct {
	text string
	span int
	// continues says that the cell is the lower part of the one above.
	continues bool
}

func (w word) addRow(table *grid.Table, row tableRow) {
	table.AddRow(row.isHeader)
	skipped := number(row.node.Child("trPr", "gridBefore").Attr("val"))
	if skipped > 0 {
		table.AddCell("", skipped, 1)
	}
	for _, cell := range w.appendCells(nil, row.node, nil) {
		if cell.continues && strings.TrimSpace(cell.text) == "" {
			table.ExtendCell(cell.span)
		} else {
			table.AddCell(cell.text, cell.span, 1)
		}
	}
}

// appendCells reads the cells below n. If a content control wraps them, control has its properties.
func (w word) appendCells(cells []wordCell, n, control *markup.Node) []wordCell {
	for _, child := range n.Children() {
		if child.Name != "tc" {
			cells = w.appendCells(cells, child, cmp.Or(child.Child("sdtPr"), control))
			continue
		}
		text, differs := w.controlValue(control, child)
		if !differs {
			text = w.text(child)
		}
		properties := child.Child("tcPr")
		span := max(number(properties.Child("gridSpan").Attr("val")), 1)
		if continuesMerge(properties.Child("hMerge")) && len(cells) > 0 && strings.TrimSpace(text) == "" {
			cells[len(cells)-1].span += span
			continue
		}
		cells = append(cells, wordCell{text, span, continuesMerge(properties.Child("vMerge"))})
	}
	return cells
}

func continuesMerge(merge *markup.Node) bool { return merge != nil && merge.Attr("val") != "restart" }
