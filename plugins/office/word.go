package office

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/markup"
)

// longestHeading is in bytes. A longer paragraph only borrows a heading's style.
const longestHeading = 500

// word reads one part of a Word document: the body, the notes or a header. Each has its own links and charts.
type word struct {
	part
	*wordDocument
}

// wordDocument is what the parts of a document share.
type wordDocument struct {
	*outline
	*deferred
	notes map[noteKey]wordNote
	// prompts are the texts that empty content controls show, by name.
	prompts map[string]string
	// fields are those that have begun and not yet ended, the innermost last.
	fields []*field
	// pending is the text of a paragraph that joins the next one.
	pending strings.Builder
	// nesting counts the documents that import this one.
	nesting int
}

// noteKey has the name of the element that refers to a footnote, an endnote or a comment, and its id.
type noteKey struct{ reference, id string }

type wordNote struct {
	reader word
	node   *markup.Node
}

// readWord writes the document that has p as its main part, and reports whether that is a Word document.
func (p part) readWord(queue *deferred, nesting int) (isWord bool) {
	p.scanRoot(p.name, func(root element) {
		isWord = root.name == "document"
		if !isWord {
			return
		}
		w := word{p, &wordDocument{deferred: queue, nesting: nesting}}
		w.readDefinitions()
		w.blocks(root)
		w.Paragraph(w.pending.String())
		var margins []string
		for _, name := range slices.Concat(p.targets("header"), p.targets("footer")) {
			margins = append(margins, w.in(name).text(p.XML(name)))
		}
		w.writeHeadersAndFooters(margins)
		w.flush()
	})
	return isWord
}

func (w word) in(partName string) word { return word{w.file.part(partName), w.wordDocument} }

// readDefinitions reads the parts that the body refers to.
func (w word) readDefinitions() {
	w.outline = newOutline(w.XML(w.target("styles")), w.XML(w.target("numbering")))
	w.notes = map[noteKey]wordNote{}
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		name := w.target(kind + "s")
		reader := w.in(name)
		for note := range w.XML(name).All(kind) {
			w.notes[noteKey{kind + "Reference", note.Attr("id")}] = wordNote{reader, note}
		}
	}
	w.prompts = map[string]string{}
	for entry := range w.XML(w.target("glossaryDocument")).All("docPart") {
		w.prompts[entry.Child("docPartPr", "name").Attr("val")] = bareText(entry)
	}
}

func (w word) blocks(parent element) {
	for child := range parent.children {
		if w.Full() {
			return
		}
		w.block(child)
		w.flush()
	}
}

func (w word) block(e element) {
	switch e.name {
	case "del", "moveFrom", "sectPr", "tcPr":
	case "p":
		w.paragraph(e.tree())
	case "tbl":
		w.table(e)
	case "sdt":
		w.blockControl(e)
	case "altChunk":
		w.importPart(e.attr("id"))
	case "AlternateContent":
		w.blocks(inMemory(alternative(e.tree())))
	case "oMath", "oMathPara":
		w.Paragraph(w.text(&markup.Node{Kids: []*markup.Node{e.tree()}}))
	default:
		w.blocks(e)
	}
}

func (w word) paragraph(n *markup.Node) {
	var out textBuilder
	w.runs(w.scopeOf(&out, n), n)
	w.pending.WriteString(out.String())
	properties := n.Child("pPr")
	if joinsNext(properties) {
		return
	}
	text := strings.TrimSpace(w.pending.String())
	w.pending.Reset()

	level, isTitle := w.heading(properties)
	depth, marker := w.nextMarker(properties)
	switch {
	case level > 0 && len(text) < longestHeading:
		if isTitle {
			w.Title = cmp.Or(w.Title, text)
		}
		if marker != "-" && text != "" {
			text = marker + " " + text
		}
		w.Heading(level, text)
	case marker != "":
		w.Item(depth, marker, text)
	default:
		w.Paragraph(text)
	}
}

// joinsNext is true of a paragraph whose end was deleted, and of a drop cap, which Word keeps as a paragraph.
func joinsNext(properties *markup.Node) bool {
	dropCap := properties.Child("framePr").Attr("dropCap")
	return properties.Child("rPr", "del") != nil || dropCap == "drop" || dropCap == "margin"
}

// writeNote returns the mark that stands for a note in the text. Each note is written once, so notes that refer
// to each other still end.
func (w word) writeNote(reference *markup.Node) (mark string) {
	key := noteKey{reference.Name, reference.Attr("id")}
	note, found := w.notes[key]
	if !found {
		return ""
	}
	delete(w.notes, key)
	text := func() string { return note.reader.text(note.node) }
	if note.node.Name == "comment" {
		w.enqueue(func() { w.Paragraph(comment(note.node.Attr("author"), text())) })
		return ""
	}
	return w.note(w.Writer, text)
}
