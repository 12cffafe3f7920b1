package office

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/pack"
	"github.com/anole/anole/plugins/internal/page"
	"github.com/anole/anole/sdk"
)

// epub is an e-book that is being read.
type epub struct {
	file
	// contents is the name of the package document, which lists the other parts. items has those parts by id.
	contents string
	items    map[string]*markup.Node
	// locked has the parts that are encrypted. Even books without DRM encrypt their fonts, so only an encrypted chapter
	// is an error.
	locked map[string]bool
	sheets map[string]page.Sheet
	// hasChapter says that something other than the navigation document had text.
	hasChapter bool
	// hasNavigation says that the navigation document is among the chapters.
	hasNavigation bool
}

func (f file) book() {
	f.ContentType = "epub"
	b := &epub{
		file:     f,
		contents: f.XML("META-INF/container.xml").Find("rootfile").Attr("full-path"),
		items:    map[string]*markup.Node{},
		locked:   map[string]bool{},
		sheets:   map[string]page.Sheet{},
	}
	f.Need(b.contents)
	contents := f.XML(b.contents)
	f.properties(contents.Find("metadata"))
	f.Meta("date", publicationDate(contents.Find("metadata")))
	var navigation *markup.Node
	for item := range contents.Find("manifest").All("item") {
		b.items[item.Attr("id")] = item
		if isNavigation(item) {
			navigation = item
		}
	}
	for reference := range f.XML("META-INF/encryption.xml").All("CipherReference") {
		b.locked[pack.Resolve("", reference.Attr("URI"))] = true
	}
	for reference := range contents.Find("spine").All("itemref") {
		b.spineItem(reference.Attr("idref"))
	}
	if !b.hasChapter && navigation != nil {
		b.chapter(navigation, b.writeContents)
	}
}

// publicationDate returns when the book was published. It skips the dates of other events that EPUB 2 allows, and the
// year 0101, which Calibre writes for an unknown date.
func publicationDate(metadata *markup.Node) string {
	for date := range metadata.All("date") {
		event := date.Attr("event")
		text := strings.TrimSpace(date.Content())
		if (event == "" || strings.HasSuffix(event, "publication")) && !strings.HasPrefix(text, "0") {
			return text
		}
	}
	return ""
}

func isNavigation(item *markup.Node) bool {
	return slices.Contains(strings.Fields(item.Attr("properties")), "nav")
}

func isPage(item *markup.Node) bool {
	kind := item.Attr("media-type")
	return strings.Contains(kind, "html") || strings.Contains(kind, "xml")
}

func (b *epub) spineItem(id string) {
	first := b.items[id]
	item := first
	// An item that is not a page should name a fallback that is. The fallbacks may form a cycle.
	const maxFallbacks = 8
	for range maxFallbacks {
		if item == nil || isPage(item) {
			break
		}
		item = b.items[item.Attr("fallback")]
	}
	switch {
	case first == nil:
		b.Warn("the book lacks its chapter %.100q", id)
	case !isPage(item):
		b.Warn("the chapter %.200s was not read, as its type is %.100s", first.Attr("href"), first.Attr("media-type"))
	case isNavigation(item):
		b.hasNavigation = true
		b.chapter(item, b.writeWithoutContents)
	default:
		before := b.Len()
		b.chapter(item, b.writeWhole)
		b.hasChapter = b.hasChapter || b.Len() > before
	}
}

func (b *epub) chapter(item *markup.Node, write func(root *html.Node)) {
	name := pack.Resolve(b.contents, item.Attr("href"))
	if b.locked[name] {
		b.refuse(sdk.Encrypted, "the book is encrypted by DRM; get a copy without it")
		return
	}
	if !b.Has(name) {
		b.Warn("the book lacks its chapter %.200s", name[1:])
		return
	}
	data := b.Bytes(name)
	source, err := decode.Member(data, markup.Declared(data))
	if err != nil {
		b.refuse(sdk.Damaged, "the book is damaged: a chapter is not text")
		return
	}
	for _, doubt := range source.Warnings {
		b.Warn("%.200s: %s", name[1:], doubt)
	}
	b.Mark(sdk.Mark{Part: item.Attr("href")})
	var sheet page.Sheet
	for root, err := range page.Trees(page.FromXHTML(source.Text)) {
		if err != nil {
			b.Err = err
			return
		}
		sheet = append(sheet, b.linkedSheet(name, root)...)
		sheet.Apply(root)
		write(root)
	}
}

// linkedSheet returns the rules of the style sheets to which a chapter links.
func (b *epub) linkedSheet(chapter string, root *html.Node) page.Sheet {
	var all page.Sheet
	var names []string
	for n := range root.Descendants() {
		if n.DataAtom != atom.Link || !strings.EqualFold(page.Attr(n, "rel"), "stylesheet") {
			continue
		}
		name := pack.Resolve(chapter, page.Attr(n, "href"))
		_, isKnown := b.sheets[name]
		if !isKnown && !b.locked[name] {
			b.sheets[name] = page.ParseSheet(string(b.Bytes(name)))
		}
		if len(b.sheets[name]) > 0 && !slices.Contains(names, name) {
			names = append(names, name)
			all = append(all, b.sheets[name]...)
		}
	}
	return all
}

func (b *epub) writeWhole(root *html.Node) { page.Write(b.Writer, root, false) }

// writeWithoutContents writes what a navigation document has besides its lists, which only repeat the headings.
func (b *epub) writeWithoutContents(root *html.Node) {
	for _, list := range navigationLists(root) {
		list.Parent.RemoveChild(list)
	}
	b.writeWhole(root)
}

// writeContents writes what is still unwritten of the navigation document, for a book that has nothing else.
func (b *epub) writeContents(root *html.Node) {
	if !b.hasNavigation {
		b.writeWhole(root)
		return
	}
	for _, list := range navigationLists(root) {
		b.writeWhole(list)
	}
}

func navigationLists(n *html.Node) []*html.Node {
	if n.DataAtom == atom.Nav {
		return []*html.Node{n}
	}
	var lists []*html.Node
	for child := range n.ChildNodes() {
		lists = append(lists, navigationLists(child)...)
	}
	return lists
}
