package office

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/markup"
)

// word reads the body of a Word document.
type word struct {
	part
	*outline
	// notes are footnotes, endnotes and comments, by the name of their reference and their id.
	notes map[[2]string]*markup.Node
	// floating is what the current paragraph or table refers to. It is written after that.
	floating []func()
	// carried is the text of a paragraph whose end was deleted, and which so joins the next.
	carried string
}

func (p part) word(body *markup.Node) {
	p.ContentType = "docx"
	w := &word{part: p, outline: newOutline(p.XML(p.target("styles")), p.XML(p.target("numbering"))), notes: map[[2]string]*markup.Node{}}
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		for note := range p.XML(p.target(kind + "s")).All(kind) {
			w.notes[[2]string{kind + "Reference", note.Attr("id")}] = note
		}
	}
	w.blocks(body)
	w.Paragraph(w.carried)
	// Headers and footers are written once, after the text that they run beside.
	var seen []string
	for _, name := range slices.Concat(p.targets("header"), p.targets("footer")) {
		if text := compose.Squeeze(w.text(p.XML(name))); strings.Trim(text, "0123456789 ") != "" && !slices.Contains(seen, text) {
			seen = append(seen, text)
			w.Paragraph(text)
		}
	}
	w.settle()
}

// absent is true of what is not in the document once its tracked changes are accepted, and of hidden text.
func absent(n *markup.Node) bool {
	switch n.Name {
	case "del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt":
		return true
	case "r":
		hidden := n.Child("rPr", "vanish")
		return hidden != nil && !slices.Contains([]string{"0", "false", "off"}, hidden.Attr("val"))
	case "tr":
		return n.Child("trPr", "del") != nil
	}
	return false
}

func (w *word) blocks(n *markup.Node) {
	for _, kid := range n.Children() {
		switch {
		case absent(kid):
		case kid.Name == "p":
			w.paragraph(kid)
			w.settle()
		case kid.Name == "tbl":
			w.table(kid)
			w.settle()
		default:
			w.blocks(kid)
		}
	}
}

func (w *word) settle() {
	for len(w.floating) > 0 {
		waiting := w.floating
		w.floating = nil
		for _, write := range waiting {
			write()
		}
	}
}

func (w *word) paragraph(n *markup.Node) {
	text, properties := w.carried+w.text(n), n.Child("pPr")
	if w.carried = ""; properties.Child("rPr", "del") != nil {
		w.carried = text
		return
	}
	level, isTitle := w.heading(properties)
	depth, marker := w.count(properties)
	switch {
	case level > 0 && len(text) < 500:
		if isTitle {
			w.Title = cmp.Or(w.Title, text)
		}
		if marker != "-" && strings.TrimSpace(text) != "" {
			text = marker + " " + text
		}
		w.Heading(level, text)
	case marker != "":
		w.Item(depth, marker, text)
	default:
		w.Paragraph(strings.TrimSpace(text))
	}
}

func (w *word) table(n *markup.Node) {
	var rows [][]string
	for row := range n.All("tr") {
		if cells := slices.Collect(row.All("tc")); absent(row) {
			continue
		} else if len(cells) == 1 && len(rows) == 0 && len(slices.Collect(n.All("tr"))) == 1 {
			w.blocks(cells[0]) // a frame around ordinary text
			return
		}
		var texts []string
		for cell := range row.All("tc") {
			span := number(cell.Child("tcPr", "gridSpan").Attr("val"))
			texts = append(append(texts, w.text(cell)), make([]string, min(max(span-1, 0), 20))...)
		}
		rows = append(rows, texts)
	}
	w.Table(rows)
}

// text returns the words below n, and leaves what floats beside them for later.
func (w *word) text(n *markup.Node) string {
	var out strings.Builder
	w.runs(&out, n)
	return out.String()
}

func (w *word) runs(out *strings.Builder, n *markup.Node) {
	for _, kid := range n.Children() {
		if absent(kid) {
			continue
		}
		switch kid.Name {
		case "t":
			out.WriteString(kid.Content())
		case "tab", "ptab":
			out.WriteByte('\t')
		case "br", "cr":
			out.WriteByte('\n')
		case "noBreakHyphen":
			out.WriteByte('-')
		case "p", "oMath", "sub", "sup", "num", "den":
			out.WriteByte(' ')
			w.runs(out, kid)
			out.WriteByte(' ')
		case "hyperlink":
			from := out.Len()
			w.runs(out, kid)
			w.link(kid.Attr("id"), out.String()[from:])
		case "txbxContent":
			w.floating = append(w.floating, func() { w.blocks(kid) })
		case "docPr", "chart", "relIds":
			w.floating = append(w.floating, func() { w.graphic(kid) })
		case "footnoteReference", "endnoteReference", "commentReference":
			out.WriteString(w.note(kid))
		default:
			w.runs(out, kid)
		}
	}
}

// note returns the mark that stands for a note in the text. Each note is written
// once, so notes that refer to each other still end.
func (w *word) note(reference *markup.Node) (mark string) {
	key := [2]string{reference.Name, reference.Attr("id")}
	note := w.notes[key]
	if delete(w.notes, key); note == nil {
		return ""
	}
	if note.Name == "comment" {
		w.floating = append(w.floating, func() { w.Paragraph(comment(note.Attr("author"), w.text(note))) })
		return ""
	}
	mark = w.nextNote()
	w.floating = append(w.floating, func() { w.Paragraph(mark + ": " + compose.Squeeze(w.text(note))) })
	return mark
}
