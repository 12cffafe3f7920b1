// Package office has the stock loaders for zipped documents: Word, PowerPoint,
// Excel, OpenDocument text and EPUB. Each tells them all apart by their content.
package office

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/pack"
	"github.com/anole/anole/plugins/internal/title"
	"github.com/anole/anole/sdk"
)

// Loaders returns the "office" and "epub" loaders.
func Loaders() []sdk.Loader {
	// A few megabytes can unpack to a hundred, which the host cannot see.
	const seconds = 300
	return []sdk.Loader{{
		Info:    sdk.Info{Name: "office", Version: "2", Description: "Word, PowerPoint, Excel and OpenDocument text."},
		Match:   strings.Fields("*.docx *.docm *.dotx *.pptx *.pptm *.ppsx *.potx *.xlsx *.xlsm *.xltx *.odt *.ott"),
		Seconds: seconds, Load: load,
	}, {
		Info:    sdk.Info{Name: "epub", Version: "2", Description: "E-books, in the order of their chapters."},
		Match:   []string{"*.epub"},
		Seconds: seconds, Load: load,
	}}
}

// file is an archive that is being read, and the document that is made of it.
type file struct {
	*pack.Archive
	*compose.Writer
}

func load(_ sdk.Settings, in sdk.File) ([]sdk.Document, error) {
	ifText := ".txt"
	if strings.HasPrefix(strings.ToLower(path.Ext(in.Name)), ".xl") {
		ifText = ".csv"
	}
	archive, err := pack.Open(in.Data, ifText)
	if err != nil {
		return nil, err
	}
	f := file{archive, new(compose.Writer)}
	switch {
	case f.Has("META-INF/container.xml"):
		f.book()
	case f.Has("content.xml"):
		f.openDocument()
	default:
		f.openXML()
	}
	if f.Err != nil {
		return nil, f.Err
	}
	return f.Finish("the document has no text; it may be empty, or hold only pictures")
}

func (f file) refuse(code sdk.Code, message string) {
	if f.Err == nil {
		f.Err = sdk.Errorf(code, "%s", message)
	}
}

func (f file) openXML() {
	root := f.part("")
	main := root.target("officeDocument")
	for _, usual := range []string{"word/document.xml", "ppt/presentation.xml", "xl/workbook.xml"} {
		if main == "" && f.Has(usual) {
			main = usual
		}
	}
	if main == "" || strings.HasSuffix(main, ".bin") {
		f.refuse(sdk.Unsupported, "the file is a ZIP archive, but not of a kind that can be read; unpack it, or save it as DOCX, XLSX or PPTX")
		return
	}
	f.properties(f.XML(root.target("core-properties")))
	f.Need(main)
	switch tree, p := f.XML(main), f.part(main); {
	case tree.Child("document") != nil:
		p.word(tree.Child("document", "body"))
	case tree.Child("presentation") != nil:
		p.slides(tree)
	case tree.Child("workbook") != nil:
		p.workbook(tree)
	default:
		f.refuse(sdk.Unsupported, "the file is not a document, a presentation or a workbook; save it as PDF")
	}
}

// properties reads Dublin Core, which all these formats use.
func (f file) properties(n *markup.Node) {
	claimed := n.Find("title").Content()
	if !title.IsFileName(claimed) {
		f.Title = title.FromProperty(claimed)
	}
	f.Meta("author", cmp.Or(n.Find("initial-creator").Content(), n.Find("creator").Content()))
	f.Meta("tags", cmp.Or(n.Find("keywords").Content(), n.Find("keyword").Content()))
}

// part is a part of an Office Open XML file, with its relations to others.
type part struct {
	file
	name      string
	relations []*markup.Node
	byID      map[string]*markup.Node
}

func (f file) part(name string) part {
	p := part{file: f, name: name, byID: map[string]*markup.Node{}}
	folder, base := path.Split(name)
	for r := range f.XML(folder + "_rels/" + base + ".rels").All("Relationship") {
		p.relations, p.byID[r.Attr("Id")] = append(p.relations, r), r
	}
	return p
}

// targets returns the parts of a kind that this one refers to.
func (p part) targets(kind string) (names []string) {
	for _, r := range p.relations {
		if path.Base(r.Attr("Type")) == kind {
			names = append(names, pack.Resolve(p.name, r.Attr("Target")))
		}
	}
	return names
}

func (p part) target(kind string) string { return append(p.targets(kind), "")[0] }

// follow returns the part that a relation's id leads to.
func (p part) follow(id string) string { return pack.Resolve(p.name, p.byID[id].Attr("Target")) }

func (p part) link(id, text string) { p.Link(sdk.LinkURL, p.byID[id].Attr("Target"), text) }

func number(s string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(s))
	return n
}

func comment(author, text string) string {
	if text = compose.Squeeze(text); text == "" {
		return ""
	} else if author == "" {
		return "Comment: " + text
	}
	return "Comment by " + author + ": " + text
}
