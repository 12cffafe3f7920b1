package office

import (
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/office/internal/arrange"
	"github.com/anole/anole/sdk"
)

// presentation reads the slides of an OpenDocument presentation, or the pages of a drawing.
func (o *odt) presentation(body element) {
	o.HeadingsNameParts = true
	page := 0
	for e := range body.children {
		if e.name == "page" && !o.Full() {
			page++
			o.slide(e.tree(), page)
		}
	}
}

func (o *odt) slide(n *markup.Node, page int) {
	o.Mark(sdk.Mark{Page: page})
	var titles []string
	var shapes []*markup.Node
	for _, shape := range ungrouped(nil, n) {
		switch shape.Attr("class") {
		case "title":
			titles = append(titles, o.shapeText(shape))
		case "page-number", "date-time", "header", "footer":
			// These are the same on every slide, or only number it.
		default:
			shapes = append(shapes, shape)
		}
	}
	isHidden := o.styles[styleKey{"drawing-page", n.Attr("style-name")}].visibility == "hidden"
	o.slideHeading(compose.Squeeze(strings.Join(titles, " ")), page, isHidden)
	o.shapesInReadingOrder(shapes)

	for shape := range n.Child("notes").All("frame") {
		text := o.shapeText(shape)
		if shape.Attr("class") == "notes" && text != "" {
			o.Paragraph("Notes: " + text)
		}
	}
	for note := range n.All("annotation") {
		o.annotation(note)
	}
	o.flush()
}

// ungrouped appends the shapes of a slide, taking groups and links apart.
func ungrouped(shapes []*markup.Node, group *markup.Node) []*markup.Node {
	for _, child := range group.Children() {
		switch {
		case child.Attr("display") == "none":
		case child.Name == "g" || child.Name == "a":
			shapes = ungrouped(shapes, child)
		case !slices.Contains([]string{"", "notes", "annotation", "forms", "par", "animations"}, child.Name):
			shapes = append(shapes, child)
		}
	}
	return shapes
}

// shapesInReadingOrder writes shapes by their position. Those with none follow, and so do pictures.
func (o *odt) shapesInReadingOrder(shapes []*markup.Node) {
	var boxes []arrange.Box
	var others []*markup.Node
	for id, shape := range shapes {
		box := arrange.Box{ID: id, X: extent(shape, "x", "width"), Y: extent(shape, "y", "height")}
		isObject := shape.Child("table") != nil || shape.Child("object") != nil
		if !isObject {
			box.Text = o.shapeText(shape)
		}
		if shape.Attr("x") != "" && (isObject || box.Text != "") {
			boxes = append(boxes, box)
		} else {
			others = append(others, shape)
		}
	}
	write := func(id int) { o.shape(shapes[id]) }
	text := func(id int) string { return o.shapeText(shapes[id]) }
	o.writeBoxes(boxes, write, text)
	for _, shape := range others {
		o.shape(shape)
	}
}

// extent returns where a shape lies along one axis, in the units of PowerPoint.
func extent(shape *markup.Node, start, length string) arrange.Span {
	from := distance(shape.Attr(start))
	return arrange.Span{Start: from, End: from + distance(shape.Attr(length))}
}

// distance converts a length such as "2.5cm" to PowerPoint's units, of which an inch has 914,400.
func distance(value string) float64 {
	const inch = 914_400
	units := map[string]float64{"in": inch, "cm": inch / 2.54, "mm": inch / 25.4, "pt": inch / 72, "pc": inch / 6}
	unitAt := max(len(value)-2, 0)
	return decimal(value[:unitAt]) * units[value[unitAt:]]
}

// shapeText returns a shape's paragraphs, each on a line.
func (o *odt) shapeText(shape *markup.Node) string {
	var lines []string
	for paragraph := range shape.All("p") {
		lines = append(lines, o.paragraphText(paragraph))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (o *odt) shape(n *markup.Node) {
	// The shape's other children, such as pictures and objects, are read like those of a frame in a text document.
	frame := &markup.Node{Name: "frame"}
	for _, child := range n.Children() {
		if slices.Contains([]string{"p", "h", "list", "table"}, child.Name) {
			o.block(inMemory(child))
		} else {
			frame.Kids = append(frame.Kids, child)
		}
	}
	var out textBuilder
	o.frame(&out, frame)
	o.Paragraph(strings.TrimSpace(out.String()))
	o.flush()
}
