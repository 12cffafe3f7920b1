package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/symbol"
)

// text returns the words below n on one line, and queues what floats beside them.
func (w word) text(n *markup.Node) string {
	var out textBuilder
	w.runs(runScope{out: &out}, n)
	return out.String()
}

// bareText returns the characters below n, whatever their formatting.
func bareText(n *markup.Node) string {
	var text strings.Builder
	for t := range n.All("t") {
		text.WriteString(t.Content())
	}
	return text.String()
}

// runs reads what is below n as if its tracked changes were accepted.
func (w word) runs(scope runScope, n *markup.Node) {
	for _, child := range n.Children() {
		switch child.Name {
		case "", "del", "moveFrom", "pPr", "rPr", "tcPr", "sdtPr", "rt":
		case "r":
			inner := w.scopeOfRun(scope, child)
			if !inner.format.hidden {
				w.runs(inner, child)
			}
		case "t":
			w.write(scope, child.Content())
		case "sym", "symEx":
			w.symbol(scope, child)
		case "tab", "ptab":
			scope.out.plain("\t")
		case "br", "cr":
			scope.out.plain("\n")
		case "noBreakHyphen":
			scope.out.write("-", scope.format.Style)
		case "p":
			w.innerParagraph(scope.out, child)
		case "oMath", "oMathPara":
			w.writeEquation(scope.out, child)
		case "hyperlink":
			w.runs(scope, child)
			w.link(child.Attr("id"), bareText(child))
		case "fldChar":
			w.fieldCharacter(scope, child)
		case "instrText":
			w.fieldCode(child.Content())
		case "fldSimple":
			w.runs(scope, child)
			w.endField(scope, child.Attr("instr"), bareText(child), child.Child("ffData"))
		case "sdt":
			w.inlineControl(scope, child)
		case "footnoteReference", "endnoteReference", "commentReference":
			scope.out.plain(w.writeNote(child))
		case "AlternateContent":
			w.runs(scope, alternative(child))
		default:
			w.object(scope, child)
		}
	}
}

// object reads what is in a paragraph or a cell without being a part of its text.
func (w word) object(scope runScope, n *markup.Node) {
	switch n.Name {
	case "txbxContent":
		w.enqueue(func() { w.blocks(inMemory(n)) })
	case "docPr", "chart", "relIds", "contentPart":
		w.enqueue(func() { w.graphic(n) })
	case "textpath": // WordArt, or a watermark such as DRAFT.
		w.enqueue(func() { w.Paragraph(n.Attr("string")) })
	case "altChunk":
		w.enqueue(func() { w.importPart(n.Attr("id")) })
	case "tbl":
		if isLayoutTable(slices.Collect(n.All("tr"))) {
			w.runs(scope, n)
		} else {
			scope.out.writeSeparated(w.innerTable(w.Writer, func() { w.table(inMemory(n)) }))
		}
	case "OLEObject", "objectEmbed", "objectLink":
		scope.out.writeSeparated(w.embeddedObject(cmp.Or(n.Attr("ProgID"), n.Attr("progId"))))
	case "control":
		w.Warn(unreadControl)
	case "ink":
		w.Warn(unreadInk)
	case "subDoc":
		w.Warn("the subdocuments of this master document were not read; index their own files")
	default:
		w.runs(scope, n)
	}
}

// innerParagraph reads a paragraph of a cell, a note or a header. It counts in its list as any other does.
func (w word) innerParagraph(out *textBuilder, n *markup.Node) {
	properties := n.Child("pPr")
	if joinsNext(properties) {
		w.runs(w.scopeOf(out, n), n)
		return
	}
	_, marker := w.nextMarker(properties)
	// A number in an empty cell numbers its row, but a bullet there says nothing.
	if marker != "" && (marker != "-" || n.Find("t") != nil) {
		out.plain(marker + " ")
	}
	w.runs(w.scopeOf(out, n), n)
	out.plain(" ")
}

func (w word) write(scope runScope, text string) {
	w.fieldResult(text)
	format := scope.format
	if format.font == format.otherFont || !symbol.IsFont(format.font) && !symbol.IsFont(format.otherFont) {
		w.writeRun(scope.out, text, format.textFormat)
		return
	}
	for _, r := range text {
		single := format.textFormat
		if r > unicode.MaxASCII {
			single.font = format.otherFont
		}
		w.writeRun(scope.out, string(r), single)
	}
}

func (w word) symbol(scope runScope, n *markup.Node) {
	code, err := strconv.ParseUint(n.Attr("char"), 16, 21)
	if err == nil {
		scope.format.useFont(n.Attr("font"))
		w.write(scope, string(rune(code)))
	}
}
