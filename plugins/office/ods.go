package office

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/office/internal/numfmt"
	"github.com/anole/anole/sdk"
)

// maxRepeatedSheetBytes bounds the text that repeated cells may expand to in one file. Equal neighbours are saved as
// one cell that repeats, so a real sheet needs far more than a text document does.
const maxRepeatedSheetBytes = 64 << 20

// ods reads an OpenDocument spreadsheet.
type ods struct {
	*odt
	// A file that was converted from Excel has raw numbers, each with the id of a number format, so that they can be
	// shown as in XLSX. excelCodes has the codes of the formats that are not built in.
	excelCodes   map[int]string
	excelFormats map[int]*numfmt.Format
	from1904     bool
}

func (o *odt) spreadsheet(body element) {
	o.HeadingsNameParts = true
	book := &ods{odt: o, excelCodes: map[int]string{}, excelFormats: map[int]*numfmt.Format{}}
	for e := range body.children {
		switch e.name {
		case "null-date":
			book.from1904 = strings.HasPrefix(e.attr("date-value"), "1904")
		case "excel-format":
			book.excelCodes[number(e.attr("id"))] = e.attr("code")
		case "table":
			book.sheet(e)
		}
	}
}

// odsSheet reads one sheet.
type odsSheet struct {
	*ods
	sheetHeading
	table  *grid.Sheet
	merges grid.Merges
	// row is the number of the last row that was read.
	row int
}

func (o *ods) sheet(e element) {
	heading := sheetHeading{writer: o.Writer, sheetName: compose.Squeeze(e.attr("name"))}
	s := &odsSheet{ods: o, sheetHeading: heading, table: grid.NewSheet(o.Writer)}
	s.readRows(e)
	s.table.Close()
	s.flush()
}

// readRows also looks into the groups by which rows are folded away, or repeated on each printed page.
func (s *odsSheet) readRows(parent element) {
	for e := range parent.children {
		switch {
		case s.Full() || s.Err != nil:
			return
		case e.name == "table-row":
			s.readRow(e.tree())
		case e.name == "forms":
			s.readControls(e.tree())
		case e.name == "shapes":
			s.enqueueShapes(e.tree(), 0)
		default:
			s.readRows(e)
		}
	}
}

func (s *odsSheet) readRow(n *markup.Node) {
	first := min(s.row+1, lastSheetRow)
	s.row = min(s.row+repeats(n, "number-rows-repeated"), lastSheetRow)
	row := grid.Row{Mark: sdk.Mark{Row: first, Part: s.sheetName}}
	size := 0
	column := 0
	for _, cell := range n.Children() {
		if cell.Name != "table-cell" && cell.Name != "covered-table-cell" {
			continue
		}
		count := min(repeats(cell, "number-columns-repeated"), lastSheetColumn-column)
		if cell.Name == "table-cell" {
			size += s.addCells(&row, cell, column, count)
		}
		column += count
	}
	if len(row.Cells) == 0 || !s.mayRepeat(size*(s.row-first)) {
		return
	}
	s.writeHeading()
	for ; row.Row <= s.row; row.Row++ {
		// The table keeps the cells that it is given.
		copied := grid.Row{Mark: row.Mark, Cells: slices.Clone(row.Cells)}
		s.table.Write(s.merges.Apply(copied))
	}
}

// addCells adds count copies of a cell to a row, and returns roughly how many bytes they add to the document.
func (s *odsSheet) addCells(row *grid.Row, cell *markup.Node, column, count int) (size int) {
	const sizeOfName = 16
	format := s.styled(textFormat{}, "table-cell", cell.Attr("style-name"))
	text := s.cellText(cell, format, row.Row)
	size = len(text) + sizeOfName
	if text == "" || !s.mayRepeat(size*max(count-1, 0)) {
		return 0
	}
	lastRow := row.Row + repeats(cell, "number-rows-spanned") - 1
	lastColumn := column + min(repeats(cell, "number-columns-spanned"), lastSheetColumn) - 1
	if lastRow > row.Row || lastColumn > column {
		s.merges.Add(grid.Area{FirstRow: row.Row, LastRow: lastRow, FirstColumn: column, LastColumn: lastColumn})
	}
	for at := column; at < column+count; at++ {
		row.Add(at, at, text)
		if format.isBold {
			row.Stress(at)
		}
	}
	return size * count
}

func repeats(n *markup.Node, attribute string) int {
	return min(max(number(n.Attr(attribute)), 1), lastSheetRow)
}

// mayRepeat adds size to the bytes that were repeated, and refuses the file if they exceed the limit.
func (s *odsSheet) mayRepeat(size int) bool {
	s.repeated += size
	if s.repeated > maxRepeatedSheetBytes {
		s.refuse(sdk.TooLarge, "too large: it repeats its cells millions of times; delete those that are not needed")
	}
	return s.Err == nil
}

// cellText returns what a cell shows, and queues its comment and the drawings that are anchored to it.
func (s *odsSheet) cellText(cell *markup.Node, format textFormat, row int) string {
	var out textBuilder
	for _, child := range cell.Children() {
		switch child.Name {
		case "":
		case "p":
			s.spans(&out, child, format)
			out.plain("\n")
		default:
			s.enqueueShapes(&markup.Node{Kids: []*markup.Node{child}}, row)
		}
	}
	if cell.Attr("excel-format") != "" {
		return s.excelFormat(number(cell.Attr("excel-format"))).Show(decimal(cell.Attr("value")))
	}
	if cell.Child("p") == nil {
		// Libraries often save a value without the text that shows it.
		return cmp.Or(
			cell.Attr("string-value"), cell.Attr("date-value"), cell.Attr("value"), cell.Attr("boolean-value"),
		)
	}
	return strings.TrimSpace(out.String())
}

func (o *ods) excelFormat(id int) *numfmt.Format {
	if o.excelFormats[id] == nil {
		o.excelFormats[id] = numfmt.Parse(cmp.Or(o.excelCodes[id], numfmt.BuiltIn(id)), o.from1904)
	}
	return o.excelFormats[id]
}

// enqueueShapes queues comments and shapes, to follow the sheet's rows.
func (s *odsSheet) enqueueShapes(shapes *markup.Node, row int) {
	s.enqueue(func() {
		s.markRow(row)
		s.Paragraph(strings.TrimSpace(s.text(shapes)))
	})
}
