package office

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/sdk"
)

// isXML2003 is true of the XML that Word and Excel 2003 could save. Many programs export it as .doc or .xls.
func isXML2003(data []byte) bool {
	start := bytes.TrimLeft(data[:min(len(data), 4096)], "\ufeff \t\r\n")
	has := func(text string) bool { return bytes.Contains(start, []byte(text)) }
	isWorkbook := has("Workbook") && has("urn:schemas-microsoft-com:office:spreadsheet") && !has("<html")
	return bytes.HasPrefix(start, []byte("<")) && (isWorkbook || has("<w:wordDocument"))
}

func (f file) xml2003(data []byte) {
	source, err := decode.Member(data, markup.Declared(data))
	if err != nil {
		f.Err = err
		return
	}
	f.scanFlat([]byte(source.Text), func(root element) {
		if root.name == "Workbook" {
			f.workbook2003(root)
		} else {
			f.word2003(root)
		}
	})
}

// word2003 reads a document whose paragraphs and tables are those of DOCX, but whose parts are all in one tree.
func (f file) word2003(root element) {
	f.ContentType = "doc"
	w := word{part{file: f}, &wordDocument{deferred: new(deferred), outline: newOutline(nil, nil)}}
	for section := range root.children {
		switch section.name {
		case "styles":
			w.outline = newOutline(section.tree(), nil)
		case "body":
			body := section.tree()
			w.blocks(inMemory(body))
			w.Paragraph(w.pending.String())
			var margins []string
			for _, name := range []string{"hdr", "ftr"} {
				for margin := range body.All(name) {
					margins = append(margins, w.text(margin))
				}
			}
			w.writeHeadersAndFooters(margins)
			w.flush()
		}
	}
}

func (f file) workbook2003(root element) {
	f.ContentType = "xls"
	f.HeadingsNameParts = true
	for sheet := range root.children {
		if sheet.name != "Worksheet" {
			continue
		}
		heading := &sheetHeading{writer: f.Writer, sheetName: compose.Squeeze(sheet.attr("Name"))}
		for table := range sheet.children {
			if table.name == "Table" {
				f.table2003(table, heading)
			}
		}
	}
}

// table2003 writes the rows of a sheet. A row or a cell without an index follows the one before it.
func (f file) table2003(e element, heading *sheetHeading) {
	table := grid.NewSheet(f.Writer)
	var merges grid.Merges
	var comments []*markup.Node
	lastRow := 0
	for child := range e.children {
		if child.name != "Row" || f.Full() {
			continue
		}
		cells := child.tree()
		row := grid.Row{Mark: sdk.Mark{Part: heading.sheetName}}
		row.Row = max(lastRow+1, count2003(cells, "Index", lastSheetRow))
		lastRow = row.Row + count2003(cells, "Span", lastSheetRow)
		lastColumn := -1
		for cell := range cells.All("Cell") {
			column := max(lastColumn+1, count2003(cell, "Index", lastSheetColumn)-1)
			lastColumn = min(column+count2003(cell, "MergeAcross", lastSheetColumn), lastSheetColumn)
			rowsBelow := count2003(cell, "MergeDown", lastSheetRow)
			if rowsBelow > 0 || lastColumn > column {
				merges.Add(grid.Area{
					FirstRow: row.Row, LastRow: row.Row + rowsBelow, FirstColumn: column, LastColumn: lastColumn,
				})
			}
			row.Add(column, column, value2003(cell.Child("Data")))
			if cell.Child("Comment") != nil {
				comments = append(comments, cell.Child("Comment"))
			}
		}
		if len(row.Cells) > 0 {
			heading.writeHeading()
		}
		table.Write(merges.Apply(row))
	}
	table.Close()
	for _, note := range comments {
		heading.markRow(0)
		f.Paragraph(comment(note.Attr("Author"), note.Content()))
	}
}

func count2003(n *markup.Node, attribute string, most int) int {
	return min(max(number(n.Attr(attribute)), 0), most)
}

// value2003 returns a cell's value as it was saved, without its number format.
func value2003(data *markup.Node) string {
	text := strings.TrimSpace(data.Content())
	switch data.Attr("Type") {
	case "DateTime":
		text = strings.TrimSuffix(strings.TrimSuffix(text, ".000"), "T00:00:00")
		// A time without a day is saved as one on this day.
		return strings.Replace(strings.TrimPrefix(text, "1899-12-31T"), "T", " ", 1)
	case "Boolean":
		return strings.ToUpper(strconv.FormatBool(isTrue(text)))
	}
	return text
}
