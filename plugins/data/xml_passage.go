package data

import (
	"github.com/anole/anole/plugins/internal/equation"
	"github.com/anole/anole/plugins/internal/inline"
	"github.com/anole/anole/plugins/internal/markup"
)

// passage returns all the text of the element that starts, and moves to its end. Elements in the midst of text
// mark it up, and must not break its sentences. Their attributes are appended to the given ones.
func (r *xmlReader) passage(attributes []event) (string, []event) {
	var text inline.Builder
	styles := make([]inline.Style, 1, 8)
	isAfterElement := false
	depth := r.Depth()
	for r.NextWithin(depth) {
		style := styles[len(styles)-1]
		switch r.Kind() {
		case markup.Text:
			text.Write(string(r.Text()), style)
			isAfterElement = false
		case markup.End:
			styles = styles[:len(styles)-1]
			isAfterElement = true
		case markup.Start:
			name := string(r.Name())
			if r.equations.Test(uint(r.Offset())) {
				text.Write(equation.MathML(r.Node()), style)
				continue
			}
			inner := styleOf(name, style)
			// Neighbours such as <day>1</day><month>2</month> are two values, and not one.
			if name == "br" || name == "lb" || name == "p" || isAfterElement && inner == style {
				text.Write(" ", style)
			}
			styles = append(styles, inner)
			attributes = r.attributes(attributes, name+".")
			isAfterElement = false
		}
	}
	return text.String(), attributes
}

// styleOf knows the names of XHTML, JATS, DITA and DocBook.
func styleOf(element string, outer inline.Style) inline.Style {
	switch element {
	case "sup", "superscript":
		outer.Position = inline.Raised
	case "sub", "subscript":
		outer.Position = inline.Lowered
	case "del", "strike", "line-through":
		outer.Struck = true
	}
	return outer
}
