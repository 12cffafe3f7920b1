package office

import (
	"bytes"
	"cmp"

	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/sdk"
)

func newOdt(f file) *odt {
	return &odt{
		file:      f,
		odtStyles: newOdtStyles(),
		controls:  map[string]*markup.Node{},
		counters:  map[string]*[listLevels]int{},
	}
}

func (f file) openDocument() {
	if f.XML("META-INF/manifest.xml").Find("encryption-data") != nil {
		f.refuse(sdk.Encrypted, "the file is encrypted; save a copy without the password")
	}
	o := newOdt(f)
	o.readProperties(f.XML("meta.xml"))
	shared := f.XML("styles.xml")
	o.readStyles(inMemory(shared))
	f.scanRoot("content.xml", func(root element) { o.content(root) })

	// The two parts name their automatic styles independently, and those of styles.xml are for the margins.
	o.odtStyles = newOdtStyles()
	o.readStyles(inMemory(shared))
	o.writeMargins(shared)
}

// isFlatOpenDocument is true of OpenDocument as one XML file. Files of Office 2003 are converted to that.
func isFlatOpenDocument(data []byte) bool {
	start := bytes.TrimLeft(data[:min(len(data), 512)], "\ufeff \t\r\n")
	return bytes.HasPrefix(start, []byte("<")) && bytes.Contains(start, []byte("<office:document "))
}

func (f file) flatOpenDocument(data []byte) {
	o := newOdt(f)
	f.scanFlat(data, func(root element) { o.writeMargins(o.content(root)) })
}

func (o *odt) readProperties(meta *markup.Node) {
	o.properties(meta)
	o.date(cmp.Or(meta.Find("date"), meta.Find("creation-date")).Content(), "content.xml")
}

// content reads the root of a file. A flat file also has the master pages there, which it returns.
func (o *odt) content(root element) (masterPages *markup.Node) {
	for section := range root.children {
		switch section.name {
		case "meta":
			o.readProperties(section.tree())
		case "master-styles":
			masterPages = section.tree()
		case "body":
			for body := range section.children {
				o.body(body)
			}
		default:
			o.readStyles(section)
		}
	}
	return masterPages
}

func (o *odt) body(e element) {
	switch e.name {
	case "text":
		o.ContentType = "odt"
		o.blocks(e)
	case "spreadsheet":
		o.ContentType = "ods"
		o.spreadsheet(e)
	case "presentation", "drawing":
		o.ContentType = "odp"
		o.presentation(e)
	default:
		o.refuse(sdk.Unsupported, "the file is an OpenDocument, but not a text, a sheet or slides; save it as PDF")
	}
}
