package office

import (
	"cmp"
	"strconv"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/office/internal/numfmt"
)

// workbook has what the sheets of an Excel file share.
type workbook struct {
	part
	strings []cellText
	// people are the names of those who commented, by id.
	people map[string]string
	styles []cellStyle
	// uncomputed counts formulas that were saved without their results.
	uncomputed int
	// buffer holds the text of the element that is being read.
	buffer []byte
}

type cellStyle struct {
	format *numfmt.Format
	font   cellFont
	isBold bool
}

func (p part) workbook(tree *markup.Node) {
	p.ContentType = "xlsx"
	p.HeadingsNameParts = true
	w := &workbook{part: p, people: map[string]string{}}
	for person := range p.XML(p.target("person")).All("person") {
		w.people[person.Attr("id")] = person.Attr("displayName")
	}
	p.Scan(p.target("sharedStrings"), func(s *markup.Scanner) {
		for s.NextStart(0) {
			if string(s.Name()) == "si" {
				w.strings = append(w.strings, w.readText(s))
			}
		}
	})
	from1904, _ := strconv.ParseBool(tree.Find("workbookPr").Attr("date1904"))
	w.styles = cellStyles(p.XML(p.target("styles")), from1904)
	for sheet := range tree.All("sheet") {
		w.sheet(compose.Squeeze(unescapeCell(sheet.Attr("name"))), p.follow(sheet.Attr("id")))
	}
	if w.uncomputed > 0 {
		p.Warn("%d formulas were saved without their results; open the file in a spreadsheet and save it", w.uncomputed)
	}
}

// cellStyles returns the styles in the order by which cells refer to them.
func cellStyles(tree *markup.Node, from1904 bool) []cellStyle {
	codes := map[int]string{}
	for format := range tree.Find("numFmts").All("numFmt") {
		codes[number(format.Attr("numFmtId"))] = format.Attr("formatCode")
	}
	fonts := map[int]cellStyle{}
	for font := range tree.Find("fonts").All("font") {
		bold := font.Child("b")
		isBold := bold != nil && bold.Attr("val") != "0" && bold.Attr("val") != "false"
		fonts[len(fonts)] = cellStyle{font: cellFontOf(font), isBold: isBold}
	}
	formats := map[int]*numfmt.Format{}
	var styles []cellStyle
	for style := range tree.Find("cellXfs").All("xf") {
		id := number(style.Attr("numFmtId"))
		if formats[id] == nil {
			formats[id] = numfmt.Parse(cmp.Or(codes[id], numfmt.BuiltIn(id)), from1904)
		}
		added := fonts[number(style.Attr("fontId"))]
		added.format = formats[id]
		styles = append(styles, added)
	}
	return styles
}
