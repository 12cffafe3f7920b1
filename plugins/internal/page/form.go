package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	tickedBox = "☒"
	emptyBox  = "☐"
)

func (p *printer) field(n *html.Node) {
	value := fieldValue(n)
	if value != "" {
		p.add(" " + value + " ")
	}
}

// label starts a line, unless it belongs to the box before it.
func (p *printer) label(n *html.Node) {
	box := previousElement(n)
	target := Attr(n, "for")
	isAfterItsBox := box != nil && isBox(box) && (target == "" || target == Attr(box, "id"))
	if !isAfterItsBox && (box == nil || box.DataAtom != atom.Br) {
		p.add("\n")
	}
	p.children(n)
	p.add(" ")
}

func isBox(n *html.Node) bool {
	kind := strings.ToLower(Attr(n, "type"))
	return n.DataAtom == atom.Input && (kind == "checkbox" || kind == "radio")
}

// fieldValue returns what a form's field shows. It is empty for any other node.
func fieldValue(n *html.Node) string {
	switch {
	case n.DataAtom == atom.Textarea && n.FirstChild != nil:
		return strings.TrimSpace(n.FirstChild.Data)
	case n.DataAtom == atom.Select:
		return selected(n)
	case n.DataAtom != atom.Input:
		return ""
	case isBox(n) && hasAttr(n, "checked"):
		return tickedBox
	case isBox(n):
		return emptyBox
	}
	switch strings.ToLower(Attr(n, "type")) {
	case "hidden", "password", "search", "file", "submit", "reset", "button", "image":
		return ""
	}
	return strings.TrimSpace(Attr(n, "value"))
}

// selected returns the options that were chosen. A browser shows the first if none was, but that is no answer.
func selected(list *html.Node) string {
	var chosen []string
	for n := range list.Descendants() {
		if n.DataAtom == atom.Option && hasAttr(n, "selected") && !hasAttr(n, "disabled") {
			chosen = append(chosen, cmp.Or(Attr(n, "label"), plainText(n), Attr(n, "value")))
		}
	}
	return strings.Join(chosen, ", ")
}

// isFilled tells a form that somebody has filled in from one for searching or signing in, whose fields may
// have defaults too.
func isFilled(form *html.Node) bool {
	hasAnswer := false
	for n := range form.Descendants() {
		isQuery := hasWord(n, "type", "search") || hasWord(n, "name", "q", "s", "query", "search")
		if n.DataAtom == atom.Input && isQuery {
			return false
		}
		value := fieldValue(n)
		hasAnswer = hasAnswer || value != "" && value != emptyBox && !isInvisible(n)
	}
	return hasAnswer
}
