package office

import (
	"bytes"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/markup"
)

// comments writes a sheet's threads of comments, and then its notes. Each is cited by the row of its cell.
func (s *worksheet) comments() {
	write := func(c *markup.Node, author, text string) {
		_, row := positionOf([]byte(c.Attr("ref")))
		s.markRow(row)
		s.Paragraph(comment(author, text))
	}
	hasThread := map[string]bool{}
	for c := range s.XML(s.own.target("threadedComment")).All("threadedComment") {
		hasThread[c.Attr("ref")] = true
		write(c, s.people[c.Attr("personId")], c.Child("text").Content())
	}
	notes := s.XML(s.own.target("comments"))
	authors := map[int]string{}
	for author := range notes.All("author") {
		authors[len(authors)] = author.Content()
	}
	for c := range notes.All("comment") {
		// Excel repeats each thread as a note, for its older versions.
		if hasThread[c.Attr("ref")] {
			continue
		}
		text := cellText{plain: unescapeCell(c.Child("text", "t").Content())}
		for run := range c.All("r") {
			text.runs = append(text.runs, cellRunOf(run))
		}
		write(c, authors[number(c.Attr("authorId"))], s.show(text, cellFont{}))
	}
}

// controls writes the check boxes and option buttons that float above a sheet. Only the drawing that Excel keeps
// for its oldest versions has both their labels and their states.
func (s *worksheet) controls() {
	if s.own.target("ctrlProp") == "" {
		return
	}
	const unread = "the sheet %q has form controls whose values are not read; type them into cells"
	// That drawing is well-formed XML, except for its <br> tags.
	source := bytes.ReplaceAll(s.Bytes(s.own.target("vmlDrawing")), []byte("<br>"), []byte(" "))
	drawing, err := markup.Parse(source)
	if err != nil {
		s.Warn(unread, s.sheetName)
	}
	for shape := range drawing.All("shape") {
		control := shape.Child("ClientData")
		switch control.Attr("ObjectType") {
		case "Checkbox", "Radio":
			s.checkBox(control, compose.Squeeze(shape.Child("textbox").Content()))
		case "Drop", "List":
			s.Warn(unread, s.sheetName)
		}
	}
}

func (s *worksheet) checkBox(control *markup.Node, label string) {
	// An anchor starts with a column, an offset and a row, all from 0.
	anchor := strings.Split(control.Child("Anchor").Content(), ",")
	row := 0
	if len(anchor) > 2 {
		row = min(max(number(anchor[2])+1, 0), lastSheetRow)
	}
	isTicked := number(control.Child("Checked").Content()) == 1
	s.markRow(row)
	s.Line(checkBox(isTicked) + " " + label)
}

func (s *worksheet) drawings() {
	for _, drawing := range s.own.targets("drawing") {
		s.markRow(0)
		s.file.part(drawing).shapes(s.XML(drawing))
	}
}

// warnOfObjects tells of other programs' files and controls that lie in the sheet.
func (s *worksheet) warnOfObjects() {
	const unread = "the sheet %q has embedded objects, which are not read; save them as files of their own"
	for _, kind := range []string{"oleObject", "package", "control"} {
		if s.own.target(kind) != "" {
			s.Warn(unread, s.sheetName)
		}
	}
}
