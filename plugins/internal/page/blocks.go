package page

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

// isBlock is true of the elements that start a paragraph.
func isBlock(name atom.Atom) bool {
	switch name {
	case atom.P, atom.Div, atom.Li, atom.Td, atom.Tr, atom.Th, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Ul, atom.Ol, atom.Pre, atom.Table, atom.Caption, atom.Dl, atom.Dt, atom.Dd, atom.Blockquote, atom.Section,
		atom.Article, atom.Main, atom.Header, atom.Footer, atom.Aside, atom.Nav, atom.Figure, atom.Figcaption,
		atom.Details, atom.Summary, atom.Address, atom.Form, atom.Fieldset, atom.Legend, atom.Center, atom.Hr,
		atom.Hgroup, atom.Body:
		return true
	}
	return false
}

// structure writes a heading, a list, code or a table, and reports whether n was one.
func (p *printer) structure(n *html.Node) bool {
	if n.DataAtom == atom.Table {
		return p.table(n)
	}
	if p.flat {
		return false
	}
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if p.anchors {
			p.Mark(sdk.Mark{Part: anchor(n)})
		}
		p.Heading(int(n.Data[1]-'0'), strings.TrimRight(p.flatText(n, false), "¶§ \n"))
	case atom.Pre:
		p.Code(p.flatText(n, true))
	case atom.Ul, atom.Ol:
		p.list(n)
	default:
		return false
	}
	return true
}

func anchor(heading *html.Node) string {
	id := Attr(heading, "id")
	for n := range heading.Descendants() {
		id = cmp.Or(id, Attr(n, "id"), Attr(n, "name"))
	}
	if id == "" && isFirst(heading) {
		id = Attr(heading.Parent, "id")
	}
	const maxAnchor = 200
	if len(id) > maxAnchor {
		return ""
	}
	return compose.Squeeze(id)
}

// isFirst reports whether only empty elements, such as further anchors, come before a node in its parent.
func isFirst(n *html.Node) bool {
	const maxBefore = 16
	before := n.PrevSibling
	for range maxBefore {
		if before == nil || before.FirstChild != nil {
			break
		}
		before = before.PrevSibling
	}
	return before == nil
}

func (p *printer) list(n *html.Node) {
	number := firstNumber(n)
	p.depth++
	for item := range n.ChildNodes() {
		if item.DataAtom == atom.Li && !isInvisible(item) {
			p.flush()
			p.marker = "-"
			if n.DataAtom == atom.Ol {
				number = numberOr(item, "value", number)
				p.marker = strconv.Itoa(number) + "."
				number++
			}
		}
		p.node(item)
	}
	p.depth--
	p.marker = ""
}

func firstNumber(list *html.Node) int { return numberOr(list, "start", 1) }

// numberOr returns an attribute that is a whole number, or else the given one.
func numberOr(n *html.Node, attribute string, otherwise int) int {
	text := Attr(n, attribute)
	if text == "" {
		return otherwise
	}
	number, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(text), "px"))
	if err != nil {
		return otherwise
	}
	return number
}
