package office

import (
	"cmp"
	"math"
	"strings"

	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/office/internal/arrange"
)

// slideTemplate is a layout or a master. A slide's placeholders take from it what they do not set themselves.
type slideTemplate struct {
	byIndex, byType map[string]*markup.Node
	master          *slideTemplate
}

func (d deck) template(name string) *slideTemplate {
	known := d.templates[name]
	if known != nil {
		return known
	}
	t := &slideTemplate{byIndex: map[string]*markup.Node{}, byType: map[string]*markup.Node{}}
	d.templates[name] = t
	tree := d.XML(name)
	for _, shape := range tree.Find("spTree").Children() {
		holder := placeholder(shape)
		if holder != nil {
			t.byIndex[holder.Attr("idx")] = shape
			t.byType[holder.Attr("type")] = cmp.Or(t.byType[holder.Attr("type")], shape)
		}
	}
	if tree.Child("sldLayout") != nil {
		t.master = d.template(d.file.part(name).target("slideMaster"))
	}
	return t
}

// inherit returns a placeholder's counterpart in the layout, and the position that the layout or its master gives it.
func (t *slideTemplate) inherit(holder *markup.Node) (shape, position *markup.Node) {
	if holder == nil {
		return nil, nil
	}
	shape = cmp.Or(t.byIndex[holder.Attr("idx")], t.byType[holder.Attr("type")])
	position = positionOfShape(shape)
	if position == nil && t.master != nil {
		position = positionOfShape(cmp.Or(t.master.byType[holder.Attr("type")], t.master.byType["body"]))
	}
	return shape, position
}

// positionOfShape returns an <a:xfrm>, or nil.
func positionOfShape(shape *markup.Node) *markup.Node {
	return cmp.Or(shape.Child("spPr", "xfrm"), shape.Child("xfrm"))
}

// placedShape is a shape with its place on the slide, if isPlaced.
type placedShape struct {
	node, inherited *markup.Node
	x, y            arrange.Span
	isPlaced        bool
}

// transform turns the coordinates of a group's members into those of the slide.
type transform struct{ x, y axisTransform }

type axisTransform struct{ scale, offset float64 }

var noTransform = transform{axisTransform{scale: 1}, axisTransform{scale: 1}}

func (a axisTransform) span(start, length float64) arrange.Span {
	from := a.offset + a.scale*start
	to := from + a.scale*length
	return arrange.Span{Start: min(from, to), End: max(from, to)}
}

// within returns the transform inside a group, along the axis whose attributes are named "x" and "cx", or "y" and "cy".
func (a axisTransform) within(group *markup.Node, start, length, flip string) axisTransform {
	innerLength := decimal(group.Child("chExt").Attr(length))
	if innerLength == 0 {
		return a
	}
	outerStart := decimal(group.Child("off").Attr(start))
	outerLength := decimal(group.Child("ext").Attr(length))
	if isTrue(group.Attr(flip)) {
		outerStart += outerLength
		outerLength = -outerLength
	}
	scale := outerLength / innerLength
	offset := outerStart - scale*decimal(group.Child("chOff").Attr(start))
	return axisTransform{scale: a.scale * scale, offset: a.offset + a.scale*offset}
}

// placeShapes appends the visible shapes of a slide or a group, taking groups apart.
func placeShapes(shapes []placedShape, group *markup.Node, layout *slideTemplate, t transform) []placedShape {
	for _, child := range group.Children() {
		isHidden := isTrue(nonVisualProperties(child).Child("cNvPr").Attr("hidden"))
		switch {
		case child.Name == "" || child.Name == "grpSpPr" || isHidden:
		case child.Name == "nvGrpSpPr": // It may have the group's alt text.
			shapes = append(shapes, placedShape{node: child})
		case child.Name == "AlternateContent":
			shapes = placeShapes(shapes, alternative(child), layout, t)
		case child.Name == "grpSp":
			position := child.Child("grpSpPr", "xfrm")
			inner := transform{t.x.within(position, "x", "cx", "flipH"), t.y.within(position, "y", "cy", "flipV")}
			shapes = placeShapes(shapes, child, layout, inner)
		default:
			shapes = append(shapes, placeShape(child, layout, t))
		}
	}
	return shapes
}

func placeShape(n *markup.Node, layout *slideTemplate, t transform) placedShape {
	const degree = 60_000
	inherited, position := layout.inherit(placeholder(n))
	position = cmp.Or(positionOfShape(n), position)
	left := decimal(position.Child("off").Attr("x"))
	top := decimal(position.Child("off").Attr("y"))
	width := decimal(position.Child("ext").Attr("cx"))
	height := decimal(position.Child("ext").Attr("cy"))
	// A shape turns about its centre, and the file gives its size before the turn.
	turn := math.Abs(math.Mod(decimal(position.Attr("rot"))/degree, 180))
	if turn > 45 && turn < 135 {
		left += (width - height) / 2
		top += (height - width) / 2
		width, height = height, width
	}
	return placedShape{
		node:      n,
		inherited: inherited,
		x:         t.x.span(left, width),
		y:         t.y.span(top, height),
		isPlaced:  position.Child("off") != nil,
	}
}

// box describes a shape for package arrange: where it is, and the size and weight of its first words.
func (s placedShape) box(id int) arrange.Box {
	const usualSize = "1800" // It is in hundredths of a point.
	body := s.node.Child("txBody")
	own := body.Find("r").Child("rPr")
	inherited := s.inherited.Child("txBody", "lstStyle", "lvl1pPr", "defRPr")
	box := arrange.Box{
		ID:            id,
		X:             s.x,
		Y:             s.y,
		TypeSize:      decimal(cmp.Or(own.Attr("sz"), inherited.Attr("sz"), usualSize)),
		IsBold:        isTrue(cmp.Or(own.Attr("b"), inherited.Attr("b"))),
		IsRightToLeft: isTrue(body.Find("pPr").Attr("rtl")),
	}
	var lines []string
	for paragraph := range body.All("p") {
		lines = append(lines, bareText(paragraph))
	}
	box.Text = strings.TrimSpace(strings.Join(lines, "\n"))
	return box
}
