package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/title"
	"github.com/anole/anole/plugins/office/internal/arrange"
	"github.com/anole/anole/sdk"
)

// deck reads a presentation.
type deck struct {
	part
	// authors are the names of those who commented, by id.
	authors map[string]string
	// templates are the layouts and masters that have been read, by the name of their part.
	templates map[string]*slideTemplate
}

func (p part) slides(presentation *markup.Node) {
	p.ContentType = "pptx"
	p.HeadingsNameParts = true
	d := deck{part: p, authors: map[string]string{}, templates: map[string]*slideTemplate{}}
	oldAuthors := p.XML(p.target("commentAuthors")).Child("cmAuthorLst").Children()
	newAuthors := p.XML(p.target("authors")).Child("authorLst").Children()
	for _, author := range slices.Concat(oldAuthors, newAuthors) {
		d.authors[author.Attr("id")] = author.Attr("name")
	}
	for i, id := range slices.Collect(presentation.Child("presentation", "sldIdLst").All("sldId")) {
		d.slide(p.follow(id.Attr("id")), i+1)
	}
}

func (d deck) slide(name string, page int) {
	d.Need(name)
	slide := d.file.part(name)
	root := d.XML(name).Child("sld")
	shapes := placeShapes(nil, root.Find("spTree"), d.template(slide.target("slideLayout")), noTransform)
	d.Mark(sdk.Mark{Page: page})

	var heading string
	for _, shape := range shapes {
		if isTitle(shape.node) {
			heading += slide.drawnText(shape.node.Child("txBody"))
		}
	}
	show := root.Attr("show")
	d.slideHeading(strings.TrimSpace(heading), page, show != "" && !isTrue(show))
	slide.inReadingOrder(slices.DeleteFunc(shapes, func(shape placedShape) bool {
		return isTitle(shape.node) || isBoilerplate(shape.node)
	}))
	if root.Child("cSld", "controls").Find("control") != nil {
		d.Warn(unreadControl)
	}
	d.speakerNotes(slide.target("notesSlide"))
	d.slideComments(slide.target("comments"))
}

func (f file) slideHeading(heading string, page int, isHidden bool) {
	// A talk opens with its title, unless it goes straight to its agenda.
	if page == 1 && !isHidden && !title.IsSection(heading) && !title.IsPlaceholder(heading) {
		f.Title = cmp.Or(f.Title, heading)
	}
	// Without a heading, a slide would be cited under the title of the one before.
	if heading == "" && (f.Len() > 0 || isHidden) {
		heading = "Slide " + strconv.Itoa(page)
	}
	// The note goes in the heading, because every hit on the slide is cited with that.
	if isHidden {
		heading += " (hidden slide)"
	}
	f.Heading(1, heading)
}

func (d deck) speakerNotes(name string) {
	notes := d.file.part(name)
	for shape := range d.XML(name).All("sp") {
		text := strings.TrimSpace(notes.drawnText(shape.Child("txBody")))
		if text != "" && !isBoilerplate(shape) {
			d.Paragraph("Notes: " + text)
		}
	}
}

func (d deck) slideComments(name string) {
	comments := d.file.part(name)
	for thread := range d.XML(name).All("cm") {
		for _, c := range slices.AppendSeq([]*markup.Node{thread}, thread.All("reply")) {
			text := cmp.Or(c.Child("text").Content(), comments.drawnText(c.Child("txBody")))
			d.Paragraph(comment(d.authors[c.Attr("authorId")], text))
		}
	}
}

// inReadingOrder writes shapes by their position, since the file has them in the order in which they were drawn.
// Those with no position follow, and so do pictures, which often lie behind the text.
func (p part) inReadingOrder(shapes []placedShape) {
	var boxes []arrange.Box
	var others []placedShape
	for i, shape := range shapes {
		if shape.isPlaced && hasWords(shape.node) {
			boxes = append(boxes, shape.box(i))
		} else {
			others = append(others, shape)
		}
	}
	write := func(id int) { p.placedShape(shapes[id]) }
	text := func(id int) string { return p.drawnText(shapes[id].node.Child("txBody")) }
	p.writeBoxes(boxes, write, text)
	for _, shape := range others {
		p.placedShape(shape)
	}
}

// writeBoxes calls write for each box in reading order, or text for those that are set out as a table.
func (f file) writeBoxes(boxes []arrange.Box, write func(id int), text func(id int) string) {
	for _, item := range arrange.Read(boxes) {
		if item.Rows == nil {
			write(item.ID)
			continue
		}
		var table grid.Table
		for i, row := range item.Rows {
			table.AddRow(i == 0 && item.HasHeader)
			for _, id := range row {
				table.AddCell(text(id), 1, 1)
			}
		}
		table.Write(f.Writer)
	}
}

func hasWords(shape *markup.Node) bool {
	return strings.TrimSpace(bareText(shape)) != "" || shape.Find("chart") != nil || shape.Find("relIds") != nil
}

func (p part) placedShape(shape placedShape) {
	switch shape.node.Name {
	case "sp":
		p.textBox(shape.node, shape.inherited)
	case "contentPart":
		p.graphic(shape.node)
	default:
		p.shapes(shape.node)
	}
}

// placeholder returns the <p:ph> of a shape, a picture or a frame.
func placeholder(shape *markup.Node) *markup.Node {
	return nonVisualProperties(shape).Child("nvPr", "ph")
}

// nonVisualProperties returns a shape's properties, which each kind of shape names differently.
func nonVisualProperties(shape *markup.Node) *markup.Node {
	for _, child := range shape.Children() {
		if strings.HasPrefix(child.Name, "nv") {
			return child
		}
	}
	return nil
}

func isTitle(shape *markup.Node) bool {
	kind := placeholder(shape).Attr("type")
	return kind == "title" || kind == "ctrTitle"
}

// isBoilerplate is true of a slide's number, date, header and footer, which say nothing about its content.
func isBoilerplate(shape *markup.Node) bool {
	return slices.Contains([]string{"sldNum", "dt", "ftr", "hdr"}, placeholder(shape).Attr("type"))
}
