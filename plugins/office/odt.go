package office

import (
	"cmp"
	"strings"

	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/sdk"
)

// odt reads an OpenDocument text.
type odt struct {
	file
	floating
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

func (f file) openDocument() {
	if f.XML("META-INF/manifest.xml").Find("encryption-data") != nil {
		f.refuse(sdk.Encrypted, "the file is encrypted; save a copy without the password")
	}
	f.ContentType = "odt"
	properties := f.XML("meta.xml")
	f.properties(properties)
	f.date(cmp.Or(properties.Find("date"), properties.Find("creation-date")).Content(), "content.xml")

	o := &odt{
		file:      f,
		odtStyles: newOdtStyles(),
		controls:  map[string]*markup.Node{},
		counters:  map[string]*[listLevels]int{},
	}
	shared := f.XML("styles.xml")
	// The two parts name their automatic styles independently, and those of styles.xml are for the margins.
	marginStyles := newOdtStyles()
	marginStyles.read(inMemory(shared))
	o.read(inMemory(shared))
	isText := false
	f.scanRoot("content.xml", func(root element) { isText = o.content(root) })
	if !isText {
		f.refuse(sdk.Unsupported, "the file is an OpenDocument, but not a text; save it as XLSX, PPTX or PDF")
	}
	o.odtStyles = marginStyles
	o.writeMargins(shared)
}

// content reports whether the document is a text.
func (o *odt) content(root element) (isText bool) {
	for section := range root.children {
		if section.name != "body" {
			o.read(section)
			continue
		}
		for body := range section.children {
			if body.name == "text" {
				isText = true
				o.blocks(body)
			}
		}
	}
	return isText
}

func (o *odt) writeMargins(styles *markup.Node) {
	var texts []string
	for page := range styles.All("master-page") {
		for _, kid := range page.Children() {
			isMargin := strings.HasPrefix(kid.Name, "header") || strings.HasPrefix(kid.Name, "footer")
			if isMargin && kid.Attr("display") != "false" {
				texts = append(texts, o.text(kid))
			}
		}
	}
	o.margins(texts)
	o.settle()
}

func (o *odt) blocks(parent element) {
	for kid := range parent.children {
		if o.Full() {
			return
		}
		o.block(kid)
		o.settle()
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
