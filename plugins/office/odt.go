package office

import (
	"cmp"
	"strings"

	"github.com/anole/anole/plugins/internal/markup"
)

// odt reads OpenDocument text, which is also what the cells of its sheets and the shapes of its slides hold.
type odt struct {
	file
	deferred
	odtStyles
	// controls are the fields of forms, by id. The file lists them before the text that places them.
	controls map[string]*markup.Node
	// counters are the numbers that lists have reached, by a list's id and by its style's name.
	counters map[string]*[listLevels]int
	// headings are the numbers that the levels of the outline have reached.
	headings [listLevels]int
	// repeated is the size of the cells that were written again because the file says that they repeat.
	repeated int
}

func (o *odt) writeMargins(styles *markup.Node) {
	// The headers and footers of sheets and slides only repeat their names and numbers.
	if o.ContentType != "odt" {
		return
	}
	var texts []string
	for page := range styles.All("master-page") {
		for _, child := range page.Children() {
			isMargin := strings.HasPrefix(child.Name, "header") || strings.HasPrefix(child.Name, "footer")
			if isMargin && child.Attr("display") != "false" {
				texts = append(texts, o.text(child))
			}
		}
	}
	o.writeHeadersAndFooters(texts)
	o.flush()
}

func (o *odt) blocks(parent element) {
	for child := range parent.children {
		if o.Full() {
			return
		}
		o.block(child)
		o.flush()
	}
}

func (o *odt) block(e element) {
	switch e.name {
	case "tracked-changes": // It holds what was deleted.
	case "forms":
		o.readControls(e.tree())
	case "h":
		heading := e.tree()
		o.heading(heading, o.headingNumber(heading))
	case "p":
		o.paragraph(e.tree())
	case "list":
		o.list(e)
	case "table":
		o.table(e)
	case "section":
		if !isHiddenSection(e) {
			o.blocks(e)
		}
	case "frame", "control": // These are anchored to a page, and not in a paragraph.
		o.Paragraph(strings.TrimSpace(o.text(&markup.Node{Kids: []*markup.Node{e.tree()}})))
	default:
		o.blocks(e)
	}
}

func isHiddenSection(e element) bool {
	return e.attr("display") == "none" || isTrue(e.attr("is-hidden"))
}

// heading writes a heading after its marker, unless the file has kept its number as text.
func (o *odt) heading(n *markup.Node, marker string) {
	text := o.paragraphText(n)
	if marker != "-" && text != "" && n.Child("number") == nil {
		text = marker + " " + text
	}
	o.Heading(number(n.Attr("outline-level")), text)
}

func (o *odt) paragraph(n *markup.Node) {
	text := o.paragraphText(n)
	if !o.isTitle(n.Attr("style-name")) {
		o.Paragraph(text)
		return
	}
	o.Title = cmp.Or(o.Title, text)
	o.Heading(1, text)
}
