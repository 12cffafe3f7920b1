package office

import (
	"cmp"
	"path"
	"slices"

	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/pack"
	"github.com/anole/anole/sdk"
)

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
		p.relations = append(p.relations, r)
		p.byID[r.Attr("Id")] = r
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

// target returns the first part of a kind that this one refers to, or "".
func (p part) target(kind string) string { return cmp.Or(p.targets(kind)...) }

// follow returns the part that a relation's id leads to.
func (p part) follow(id string) string { return pack.Resolve(p.name, p.byID[id].Attr("Target")) }

func (p part) link(id, text string) { p.Link(sdk.LinkURL, p.byID[id].Attr("Target"), text) }

// mainPart returns the name of the part that holds the document, or "". The receiver is the archive's root.
func (p part) mainPart() string {
	main := p.target("officeDocument")
	for _, usual := range []string{"word/document.xml", "ppt/presentation.xml", "xl/workbook.xml"} {
		if main == "" && p.Has(usual) {
			main = usual
		}
	}
	return main
}

// alternative picks one branch of an <mc:AlternateContent>. The choice is the newer form, and the fallback is often
// only a picture of it. The fallback is taken only if the choice has nothing that this package reads.
func alternative(n *markup.Node) *markup.Node {
	choice := n.Child("Choice")
	fallback := n.Child("Fallback")
	if fallback == nil || hasKnownContent(choice) {
		return choice
	}
	return fallback
}

func hasKnownContent(n *markup.Node) bool {
	return slices.ContainsFunc(n.Children(), func(child *markup.Node) bool {
		switch child.Name {
		case "t", "sym", "docPr", "txbxContent", "chart", "relIds", "contentPart", "oleObj", "control":
			return true
		}
		return hasKnownContent(child)
	})
}

// isOn reads an element such as <w:strike/>, which is on unless its value says otherwise.
func isOn(n *markup.Node) bool { return n != nil && (n.Attr("val") == "" || isTrue(n.Attr("val"))) }

func isTrue(value string) bool { return value == "1" || value == "true" || value == "on" }
