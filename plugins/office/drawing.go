package office

import (
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/symbol"
)

// This file reads DrawingML, the format of the shapes on slides, in sheets and in documents.

// shapes writes what is drawn below n, in the file's order.
func (p part) shapes(n *markup.Node) {
	for _, child := range n.Children() {
		switch child.Name {
		case "sp":
			p.textBox(child, nil)
		case "tbl":
			p.drawnTable(child)
		case "cNvPr", "chart", "relIds", "contentPart", "oleObj":
			p.graphic(child)
		case "AlternateContent":
			p.shapes(alternative(child))
		default:
			p.shapes(child)
		}
	}
}

// graphic writes the words of a picture, a chart or a SmartArt diagram, given the element that refers to it.
func (p part) graphic(n *markup.Node) {
	switch n.Name {
	case "chart":
		p.chart(p.XML(p.follow(n.Attr("id"))))
	case "relIds":
		name := p.follow(n.Attr("dm"))
		diagram := p.part(name)
		for paragraph := range p.XML(name).All("p") {
			p.Item(0, "-", diagram.drawnText(paragraph))
		}
	case "contentPart":
		p.Warn(unreadInk)
	case "oleObj":
		p.Paragraph(p.embeddedObject(n.Attr("progId")))
	default:
		p.altText(n.Attr("descr"))
	}
}

// altText writes a picture's description, unless it is only a file name, which some programs put there.
func (f file) altText(description string) {
	description = compose.Squeeze(description)
	if strings.Contains(description, " ") || !strings.Contains(description, ".") {
		f.Paragraph(description)
	}
}

// textBox writes a shape's paragraphs. If the shape is a placeholder, inherited is its counterpart in the slide's
// layout.
func (p part) textBox(shape, inherited *markup.Node) {
	// The main placeholder of a layout has bullets unless the layout or a paragraph turns them off.
	holder := placeholder(shape)
	isBody := holder != nil && (holder.Attr("type") == "" || holder.Attr("type") == "body")
	var counts [listLevels]int
	for paragraph := range shape.Child("txBody").All("p") {
		text := strings.TrimSpace(p.drawnText(paragraph))
		properties := paragraph.Child("pPr")
		depth := listDepth(properties.Attr("lvl"))
		level := inherited.Child("txBody", "lstStyle", "lvl"+strconv.Itoa(depth+1)+"pPr")
		switch {
		case text == "":
		case properties.Child("buAutoNum") != nil:
			counts[depth]++
			clear(counts[depth+1:])
			start := max(number(properties.Child("buAutoNum").Attr("startAt")), 1)
			p.Item(depth, strconv.Itoa(start+counts[depth]-1)+".", text)
		case properties.Child("buChar") != nil:
			font := properties.Child("buFont").Attr("typeface")
			p.Item(depth, bullet(font, properties.Child("buChar").Attr("char")), text)
		case isBody && properties.Child("buNone") == nil && level.Child("buNone") == nil:
			p.Item(depth, "-", text)
		default:
			p.Paragraph(text)
		}
	}
}

func (p part) drawnTable(n *markup.Node) {
	var table grid.Table
	isHeader := isTrue(n.Child("tblPr").Attr("firstRow"))
	for row := range n.All("tr") {
		table.AddRow(isHeader)
		isHeader = false
		for cell := range row.All("tc") {
			isCovered := isTrue(cell.Attr("hMerge")) || isTrue(cell.Attr("vMerge"))
			if !isCovered {
				table.AddCell(p.drawnText(cell), number(cell.Attr("gridSpan")), number(cell.Attr("rowSpan")))
			}
		}
	}
	table.Write(p.Writer)
}

// drawnText returns the text below n, a paragraph to a line.
func (p part) drawnText(n *markup.Node) string {
	var out textBuilder
	p.drawnRuns(&out, n)
	return out.String()
}

func (p part) drawnRuns(out *textBuilder, n *markup.Node) {
	for _, child := range n.Children() {
		switch child.Name {
		case "r", "fld":
			p.drawnRun(out, child)
		case "br":
			out.plain("\n")
		case "p":
			p.drawnRuns(out, child)
			out.plain("\n")
		case "oMath", "oMathPara":
			p.writeEquation(out, child)
		case "AlternateContent":
			p.drawnRuns(out, alternative(child))
		default:
			p.drawnRuns(out, child)
		}
	}
}

func (p part) drawnRun(out *textBuilder, run *markup.Node) {
	properties := run.Child("rPr")
	text := run.Child("t").Content()
	link := properties.Child("hlinkClick")
	// A link with an action leads to another slide.
	if link != nil && !strings.HasSuffix(link.Attr("action"), "jump") {
		p.link(link.Attr("id"), text)
	}
	format := textFormat{font: properties.Child("latin").Attr("typeface")}
	// A run names a font for symbols beside its ordinary one, and that applies only to private codes.
	symbolFont := properties.Child("sym").Attr("typeface")
	if symbol.IsFont(symbolFont) && !symbol.IsFont(format.font) {
		var complete bool
		text, complete = symbol.Private(symbolFont, text)
		if !complete {
			p.warnOfSymbols(symbolFont)
		}
	}
	format.Position = shiftedBy(decimal(strings.TrimSuffix(properties.Attr("baseline"), "%")))
	format.Struck = properties.Attr("strike") == "sngStrike" || properties.Attr("strike") == "dblStrike"
	p.writeRun(out, text, format)
}
