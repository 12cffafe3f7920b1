package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/office/internal/numfmt"
	"github.com/anole/anole/sdk"
)

type workbook struct {
	part
	strings []string
	// people are the names of those who commented, by id.
	people map[string]string
	// formats are by a cell's style.
	formats []*numfmt.Format
	// uncomputed counts formulas that were saved without their results.
	uncomputed int
}

func (p part) workbook(tree *markup.Node) {
	p.ContentType = "xlsx"
	p.HeadingsNameParts = true
	w := &workbook{part: p, people: map[string]string{}}
	for person := range p.XML(p.target("person")).All("person") {
		w.people[person.Attr("id")] = person.Attr("displayName")
	}
	p.Stream(p.target("sharedStrings"), "si", func(n *markup.Node) bool {
		w.strings = append(w.strings, richText(n))
		return true
	})
	from1904, _ := strconv.ParseBool(tree.Find("workbookPr").Attr("date1904"))
	styles, codes := p.XML(p.target("styles")), map[int]string{}
	for format := range styles.Find("numFmts").All("numFmt") {
		codes[number(format.Attr("numFmtId"))] = format.Attr("formatCode")
	}
	parsed := map[int]*numfmt.Format{}
	for style := range styles.Find("cellXfs").All("xf") {
		id := number(style.Attr("numFmtId"))
		if parsed[id] == nil {
			parsed[id] = numfmt.Parse(cmp.Or(codes[id], numfmt.BuiltIn(id)), from1904)
		}
		w.formats = append(w.formats, parsed[id])
	}
	for sheet := range tree.All("sheet") {
		w.sheet(compose.Squeeze(sheet.Attr("name")), p.follow(sheet.Attr("id")))
	}
	if w.uncomputed > 0 {
		p.Warnings = append(p.Warnings, strconv.Itoa(w.uncomputed)+" formulas were saved without their results; open the file in a spreadsheet and save it")
	}
}

func (w *workbook) sheet(name, partName string) {
	w.Need(partName)
	// An empty sheet gets no heading, so that an empty workbook has no text.
	headed := false
	head := func() {
		if !headed {
			w.Mark(sdk.Mark{Part: name})
			w.Heading(1, name)
		}
		headed = true
	}
	sheet, at := grid.NewSheet(w.Writer), 0
	w.Stream(partName, "row", func(n *markup.Node) bool {
		at = max(at+1, min(number(n.Attr("r")), 1<<24))
		row, column := grid.Row{Mark: sdk.Mark{Row: at, Part: name}}, -1
		for cell := range n.All("c") {
			column = max(column+1, columnOf(cell.Attr("r")))
			row.Add(column, column, w.value(cell))
		}
		if len(row.Cells) > 0 {
			head()
		}
		sheet.Write(row)
		return !w.Full()
	})
	sheet.Close()
	p := w.file.part(partName)
	p.comments(func(cell, author, text string) {
		head()
		w.Mark(sdk.Mark{Row: max(0, min(number(strings.TrimLeftFunc(cell, unicode.IsLetter)), 1<<24)), Part: name})
		w.Paragraph(comment(author, text))
	}, w.people)
	for _, drawing := range p.targets("drawing") {
		head()
		w.Mark(sdk.Mark{Part: name})
		w.file.part(drawing).shapes(w.XML(drawing))
	}
}

// comments gives a sheet's threads of comments, then its notes.
func (p part) comments(take func(cell, author, text string), people map[string]string) {
	threads := map[string]bool{}
	for c := range p.XML(p.target("threadedComment")).All("threadedComment") {
		threads[c.Attr("ref")] = true
		take(c.Attr("ref"), people[c.Attr("personId")], c.Child("text").Content())
	}
	notes := p.XML(p.target("comments"))
	authors := slices.Collect(notes.All("author"))
	for c := range notes.All("comment") {
		// Excel repeats each thread as a note, for its older versions.
		if at := number(c.Attr("authorId")); !threads[c.Attr("ref")] && at >= 0 {
			take(c.Attr("ref"), append(authors, nil)[min(at, len(authors))].Content(), richText(c.Child("text")))
		}
	}
}

// columnOf reads the letters of a reference such as AB12.
func columnOf(reference string) (column int) {
	for i := 0; i < min(len(reference), 3) && reference[i] >= 'A' && reference[i] <= 'Z'; i++ {
		column = column*26 + int(reference[i]-'A') + 1
	}
	return column - 1
}

func (w *workbook) value(cell *markup.Node) string {
	text := cell.Child("v").Content()
	switch cell.Attr("t") {
	case "s":
		if i, err := strconv.Atoi(text); err == nil && i >= 0 && i < len(w.strings) {
			return w.strings[i]
		}
		return ""
	case "inlineStr":
		return richText(cell.Child("is"))
	case "b":
		return map[string]string{"0": "FALSE", "1": "TRUE"}[text]
	case "d":
		return strings.Replace(strings.TrimSuffix(strings.TrimSuffix(text, "Z"), "T00:00:00"), "T", " ", 1)
	case "str", "e":
		return text
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		if text == "" && cell.Child("f") != nil {
			w.uncomputed++
		}
		return text
	}
	if style := number(cell.Attr("s")); style >= 0 && style < len(w.formats) {
		return w.formats[style].Show(x)
	}
	return numfmt.General(x)
}

// richText leaves out the readings that Japanese text carries.
func richText(n *markup.Node) string {
	var text string
	for _, kid := range n.Children() {
		switch kid.Name {
		case "t":
			text += kid.Content()
		case "r":
			text += kid.Child("t").Content()
		}
	}
	return strings.ReplaceAll(text, "_x000D_", "")
}
