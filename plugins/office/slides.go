package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/title"
	"github.com/anole/anole/sdk"
)

func (p part) slides(presentation *markup.Node) {
	p.ContentType = "pptx"
	p.HeadingsNameParts = true
	authors := map[string]string{}
	for _, author := range slices.Concat(p.XML(p.target("commentAuthors")).Child("cmAuthorLst").Children(), p.XML(p.target("authors")).Child("authorLst").Children()) {
		authors[author.Attr("id")] = author.Attr("name")
	}
	for i, id := range slices.Collect(presentation.Child("presentation", "sldIdLst").All("sldId")) {
		name := p.follow(id.Attr("id"))
		p.Need(name)
		slide, shapes := p.part(name), p.XML(name).Find("spTree")
		p.Mark(sdk.Mark{Page: i + 1})
		var heading string
		for shape := range shapes.All("sp") {
			if isTitle(shape) {
				heading += slide.drawnText(shape.Child("txBody"))
			}
		}
		// A talk opens with its title, unless it goes straight to its agenda.
		if i == 0 && !title.IsSection(heading) && !title.IsPlaceholder(heading) {
			p.Title = cmp.Or(p.Title, heading)
		}
		if strings.TrimSpace(heading) != "" {
			p.Heading(1, heading)
		} else if p.Len() > 0 {
			// Otherwise it would be cited under the title of the slide before.
			p.Heading(1, "Slide "+strconv.Itoa(i+1))
		}
		slide.shapes(shapes)
		for shape := range p.XML(slide.target("notesSlide")).All("sp") {
			if text := strings.TrimSpace(slide.drawnText(shape.Child("txBody"))); text != "" && !isFurniture(shape) {
				p.Paragraph("Notes: " + text)
			}
		}
		for c := range p.XML(slide.target("comments")).All("cm") {
			p.Paragraph(comment(authors[c.Attr("authorId")], cmp.Or(c.Child("text").Content(), slide.drawnText(c))))
		}
	}
}

func placeholder(shape *markup.Node) *markup.Node { return shape.Child("nvSpPr", "nvPr", "ph") }

func isTitle(shape *markup.Node) bool {
	kind := placeholder(shape).Attr("type")
	return kind == "title" || kind == "ctrTitle"
}

// isFurniture is true of what is the same on every slide, or only numbers it.
func isFurniture(shape *markup.Node) bool {
	return slices.Contains([]string{"sldNum", "dt", "ftr", "hdr"}, placeholder(shape).Attr("type"))
}

// shapes keeps the file's order, which is the order that PowerPoint reads aloud.
func (p part) shapes(n *markup.Node) {
	for _, kid := range n.Children() {
		switch kid.Name {
		case "sp":
			if !isTitle(kid) && !isFurniture(kid) {
				p.textBox(kid)
			}
		case "tbl":
			var rows [][]string
			for row := range kid.All("tr") {
				var cells []string
				for cell := range row.All("tc") {
					cells = append(cells, p.drawnText(cell))
				}
				rows = append(rows, cells)
			}
			p.Table(rows)
		case "cNvPr", "chart", "relIds":
			p.graphic(kid)
		case "Fallback":
		default:
			p.shapes(kid)
		}
	}
}

func (p part) textBox(shape *markup.Node) {
	// The main placeholder of a layout has bullets unless a paragraph turns them off.
	holder := placeholder(shape)
	bulleted := holder != nil && (holder.Attr("type") == "" || holder.Attr("type") == "body")
	var counts [listLevels]int
	for paragraph := range shape.Child("txBody").All("p") {
		text, properties := strings.TrimSpace(p.drawnText(paragraph)), paragraph.Child("pPr")
		depth := min(max(number(properties.Attr("lvl")), 0), listLevels-1)
		switch {
		case text == "":
		case properties.Child("buAutoNum") != nil:
			counts[depth]++
			clear(counts[depth+1:])
			p.Item(depth, strconv.Itoa(counts[depth]+max(number(properties.Child("buAutoNum").Attr("startAt"))-1, 0))+".", text)
		case properties.Child("buChar") != nil || bulleted && properties.Child("buNone") == nil:
			p.Item(depth, "-", text)
		default:
			p.Paragraph(text)
		}
	}
}
