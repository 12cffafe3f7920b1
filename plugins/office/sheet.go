package office

import (
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/sdk"
)

// These limits are far beyond any real spreadsheet. They keep a damaged reference from overflowing.
const (
	lastSheetRow    = 1 << 24
	lastSheetColumn = 1 << 15
)

// worksheet reads one sheet of a workbook.
type worksheet struct {
	*workbook
	// own is the sheet's part, through which its comments and drawings are found.
	own part
	sheetHeading
}

// sheetHeading puts a sheet's name before its text, and into its citations.
type sheetHeading struct {
	writer     *compose.Writer
	sheetName  string
	hasHeading bool
}

func (w *workbook) sheet(name, partName string) {
	w.Need(partName)
	sheet := &worksheet{workbook: w, own: w.file.part(partName)}
	sheet.sheetHeading = sheetHeading{writer: w.Writer, sheetName: name}
	w.Scan(partName, sheet.readRows)
	sheet.comments()
	sheet.controls()
	sheet.drawings()
	sheet.warnOfObjects()
}

// markRow records the row that the next text is cited by. Zero is for text that lies in no row.
func (s *sheetHeading) markRow(row int) {
	s.writeHeading()
	s.writer.Mark(sdk.Mark{Row: row, Part: s.sheetName})
}

// writeHeading writes the sheet's name once. It is called at the sheet's first text, so that an empty sheet gets no
// heading.
func (s *sheetHeading) writeHeading() {
	if !s.hasHeading {
		s.hasHeading = true
		s.writer.Mark(sdk.Mark{Part: s.sheetName})
		s.writer.Heading(1, s.sheetName)
	}
}

func (s *worksheet) readRows(scanner *markup.Scanner) {
	var merges grid.Merges
	for merge := range scanner.Peek("mergeCells").All("mergeCell") {
		merges.Add(areaOf(merge.Attr("ref")))
	}
	table := grid.NewSheet(s.Writer)
	defer table.Close()
	var row grid.Row
	for scanner.NextStart(0) && !s.Full() {
		switch string(scanner.Name()) {
		case "row":
			row = s.readRow(scanner, row)
			if len(row.Cells) > 0 {
				s.writeHeading()
			}
			table.Write(merges.Apply(row))
		case "hyperlink":
			s.own.link(string(scanner.Attr("id")), string(scanner.Attr("display")))
		}
	}
}

// readRow reads the row at which the scanner stands. A row or a cell without a number follows the one before it.
func (s *worksheet) readRow(scanner *markup.Scanner, previous grid.Row) grid.Row {
	_, rowNumber := positionOf(scanner.Attr("r"))
	row := grid.Row{
		Mark:  sdk.Mark{Row: max(previous.Row+1, rowNumber), Part: s.sheetName},
		Cells: make([]grid.Cell, 0, len(previous.Cells)),
	}
	column := -1
	depth := scanner.Depth()
	for scanner.NextStart(depth) {
		if string(scanner.Name()) == "c" {
			stated, _ := positionOf(scanner.Attr("r"))
			column = max(column+1, stated)
			style := s.styleOf(scanner)
			row.Add(column, column, s.readCell(scanner, style))
			if style.isBold {
				row.Stress(column)
			}
		}
	}
	return row
}

// positionOf reads a reference such as AB12 into a column from 0 and a row from 1.
func positionOf(reference []byte) (column, row int) {
	for _, c := range reference {
		switch {
		case c >= 'A' && c <= 'Z':
			column = min(column*26+int(c-'A')+1, lastSheetColumn)
		case c >= '0' && c <= '9':
			row = min(row*10+int(c-'0'), lastSheetRow)
		}
	}
	return column - 1, row
}

// areaOf reads a reference such as B1:C2.
func areaOf(reference string) (area grid.Area) {
	first, last, _ := strings.Cut(reference, ":")
	area.FirstColumn, area.FirstRow = positionOf([]byte(first))
	area.LastColumn, area.LastRow = positionOf([]byte(last))
	return area
}
