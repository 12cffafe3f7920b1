package office

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/equation"
	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/pack"
	"github.com/anole/anole/sdk"
)

// text returns the words below n on one line, and queues what floats beside them.
func (o *odt) text(n *markup.Node) string {
	var out textBuilder
	o.spans(&out, n, textFormat{})
	return out.String()
}

func (o *odt) paragraphText(n *markup.Node) string {
	if isTrue(n.Find("hidden-paragraph").Attr("is-hidden")) {
		return ""
	}
	var out textBuilder
	o.spans(&out, n, o.styled(textFormat{}, "paragraph", n.Attr("style-name")))
	return strings.TrimSpace(out.String())
}

func (o *odt) spans(out *textBuilder, n *markup.Node, format textFormat) {
	for _, child := range n.Children() {
		switch {
		case child.Name == "span":
			o.spans(out, child, o.styled(format, "text", child.Attr("style-name")))
		case child.Name == "a":
			o.spans(out, child, format)
			target := child.Attr("href")
			if !strings.HasPrefix(target, "#") && !format.hidden {
				o.Link(sdk.LinkURL, target, child.Content())
			}
		case !format.hidden:
			o.span(out, child, format)
		}
	}
}

func (o *odt) span(out *textBuilder, n *markup.Node, format textFormat) {
	switch n.Name {
	case "":
		o.writeRun(out, strings.ReplaceAll(n.Text, "\n", " "), format)
	case "s", "tab":
		out.write(" ", format.Style)
	case "line-break":
		out.plain("\n")
	case "binary-data", "ruby-text", "script":
	case "p", "h":
		out.plain(o.paragraphText(n) + " ")
	case "list":
		o.innerList(out, n)
	case "number":
		out.plain(n.Content() + " ")
	case "note":
		out.plain(o.note(o.Writer, func() string { return o.text(n.Child("note-body")) }))
	case "annotation":
		o.enqueue(func() { o.annotation(n) })
	case "table":
		if isLayoutTable(slices.Collect(n.All("table-row"))) {
			o.spans(out, n, textFormat{})
		} else {
			out.writeSeparated(o.innerTable(o.Writer, func() { o.table(inMemory(n)) }))
		}
	case "frame", "g":
		o.frame(out, n)
	case "custom-shape", "rect", "ellipse", "circle", "polygon", "path", "line", "connector", "caption":
		o.enqueue(func() { o.blocks(inMemory(n)) })
	case "control", "fieldmark", "fieldmark-start", "placeholder", "content-control":
		o.formField(out, n, format)
	case "hidden-text":
		if !isTrue(n.Attr("is-hidden")) {
			o.writeRun(out, cmp.Or(n.Content(), n.Attr("string-value")), format)
		}
	default:
		// Sections and the fields of variables can be hidden.
		if !isHiddenSection(inMemory(n)) {
			o.spans(out, n, format)
		}
	}
}

func (o *odt) annotation(n *markup.Node) {
	var paragraphs []string
	for p := range n.All("p") {
		paragraphs = append(paragraphs, o.paragraphText(p))
	}
	o.Paragraph(comment(n.Child("creator").Content(), strings.Join(paragraphs, " ")))
}

// frame reads a picture, a text box, an object or a group of them.
func (o *odt) frame(out *textBuilder, n *markup.Node) {
	for _, child := range n.Children() {
		switch child.Name {
		case "":
		case "text-box":
			o.enqueue(func() { o.blocks(inMemory(child)) })
		case "title", "desc":
			// LibreOffice describes every formula as "formula".
			if n.Child("object") == nil || child.Content() != "formula" {
				o.enqueue(func() { o.altText(child.Content()) })
			}
		case "object":
			o.object(out, child)
		case "object-ole":
			out.writeSeparated(o.embeddedObject(""))
		default:
			o.span(out, child, textFormat{})
		}
	}
}

// object reads a formula or a chart. Each is a document of its own, in a folder of the archive or in place.
func (o *odt) object(out *textBuilder, n *markup.Node) {
	content := n
	if n.Attr("href") != "" {
		content = o.XML(pack.Resolve("", n.Attr("href")+"/content.xml"))
	}
	body := content.Find("body")
	switch {
	case body.Child("chart") != nil:
		o.enqueue(func() { o.chart(body) })
	case body.Child("spreadsheet") != nil:
		out.writeSeparated(o.embeddedObject("spreadsheet"))
	case body == nil && content.Find("math") != nil:
		out.writeSeparated(equation.MathML(content.Find("math")))
	default:
		out.writeSeparated(o.embeddedObject("OpenDocument"))
	}
}

// chart writes the titles, and the table of values that a chart keeps.
func (o *odt) chart(body *markup.Node) {
	for _, name := range []string{"title", "subtitle"} {
		for title := range body.All(name) {
			o.Paragraph(compose.Squeeze(title.Content()))
		}
	}
	if body.Find("table-row") == nil {
		o.Warn(unreadChart)
	}
	var table grid.Table
	isHeader := true
	for row := range body.All("table-row") {
		table.AddRow(isHeader)
		isHeader = false
		for cell := range row.All("table-cell") {
			text := cell.Find("p").Content()
			if cell.Attr("value") == "NaN" {
				text = ""
			}
			table.AddCell(text, 1, 1)
		}
	}
	table.Write(o.Writer)
}
