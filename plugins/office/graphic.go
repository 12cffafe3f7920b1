package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/markup"
)

// graphic writes the words of a picture, a chart or a SmartArt diagram, given the element that refers to it.
func (p part) graphic(n *markup.Node) {
	switch n.Name {
	case "chart":
		p.chart(p.XML(p.follow(n.Attr("id"))))
	case "relIds":
		for paragraph := range p.XML(p.follow(n.Attr("dm"))).All("p") {
			p.Item(0, "-", p.drawnText(paragraph))
		}
	default:
		// Some programs put the picture's file name there.
		if description := compose.Squeeze(n.Attr("descr")); strings.Contains(description, " ") || !strings.Contains(description, ".") {
			p.Paragraph(description)
		}
	}
}

// chart writes the titles, and the values that the file keeps for display as a table.
func (p part) chart(n *markup.Node) {
	for title := range n.All("title") {
		p.Paragraph(compose.Squeeze(p.drawnText(title)))
	}
	var categories []string
	for series := range n.All("ser") {
		points := func(names ...string) []string {
			values := []string{series.Child("tx").Find("v").Content()}
			for v := range cmp.Or(series.Child(names[0]), series.Child(names[1])).All("v") {
				text := v.Content()
				if x, err := strconv.ParseFloat(text, 64); err == nil {
					text = strconv.FormatFloat(x, 'g', 12, 64)
				}
				values = append(values, text)
			}
			return values
		}
		rows := [][]string{points("val", "yVal")}
		if names := append([]string{""}, points("cat", "xVal")[1:]...); !slices.Equal(names, categories) {
			categories, rows = slices.Clone(names), slices.Insert(rows, 0, names)
		}
		p.Table(rows)
	}
}

// drawnText returns the text of DrawingML, a paragraph to a line.
func (p part) drawnText(n *markup.Node) string {
	var out strings.Builder
	for _, kid := range n.Children() {
		switch kid.Name {
		case "t":
			out.WriteString(kid.Content())
		case "br":
			out.WriteByte('\n')
		case "p":
			out.WriteString(p.drawnText(kid) + "\n")
		case "Fallback":
		default:
			text := p.drawnText(kid)
			if link := kid.Child("rPr", "hlinkClick"); link != nil {
				p.link(link.Attr("id"), text)
			}
			out.WriteString(text)
		}
	}
	return out.String()
}
