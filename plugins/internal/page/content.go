package page

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// clutterWords, in a class or an id, name what surrounds a page's content.
var clutterWords = strings.Fields(`nav navbar navigation menu menubar sidebar sidenav breadcrumb breadcrumbs masthead
	footer cookie cookies consent gdpr newsletter subscribe share sharing social ad ads advert advertisement promo
	sponsor sponsored related recommended pagination pager toc skip skiplink editsection headerlink permalink popup
	modal toolbar navbox noprint`)

// weight is the bytes of text below a node: in links, and not.
type weight struct{ prose, linked, links int }

type weights map[*html.Node]weight

func (ws weights) measure(n *html.Node) (w weight) {
	if n.DataAtom == atom.Select || n.DataAtom == atom.Iframe { // What they hold is not shown as text.
		return weight{}
	}
	for kid := range n.ChildNodes() {
		if kid.Type == html.TextNode {
			w.prose += len(strings.TrimSpace(kid.Data))
		} else if kid.Type == html.ElementNode && !unseen(kid) {
			k := ws.measure(kid)
			w = weight{w.prose + k.prose, w.linked + k.linked, w.links + k.links}
		}
	}
	if n.DataAtom == atom.A && Attr(n, "href") != "" {
		w = weight{0, w.prose + w.linked, 1}
	}
	ws[n] = w
	return w
}

// RemoveClutter removes what surrounds a page's content. It errs towards keeping: text that is dropped can
// never be found.
func RemoveClutter(root *html.Node) {
	ws := weights{}
	total := ws.measure(root).prose
	content := root
	// On a short page, the footer alone may have more words than the content.
	rivals := total - ws.clutterBesideMain(root, total)
	for n := range root.Descendants() {
		// One article among several is not the page.
		if isMain(n) && ws[n].prose*2 > rivals || n.DataAtom == atom.Article && ws[n].prose*10 > ws[content].prose*9 {
			content = n
		}
	}
	ws.prune(content, ws[content].prose, content != root)
	for ; content.Parent != nil; content = content.Parent {
		for _, sibling := range slices.Collect(content.Parent.ChildNodes()) {
			if sibling != content {
				ws.pruneBeside(sibling, total)
			}
		}
	}
}

func isMain(n *html.Node) bool { return n.DataAtom == atom.Main || Attr(n, "role") == "main" }

// clutterBesideMain returns the bytes of prose in the clutter around what a page first marks as its main content.
func (ws weights) clutterBesideMain(root *html.Node, total int) (prose int) {
	for main := range root.Descendants() {
		if !isMain(main) {
			continue
		}
		for n := main; n.Parent != nil; n = n.Parent {
			for sibling := range n.Parent.ChildNodes() {
				// Much prose may be content, whatever it is called.
				const longestClutter = 1000
				w := ws[sibling]
				if sibling != n && w.prose < longestClutter && isClutter(sibling, w, false, total) {
					prose += w.prose
				}
			}
		}
		break
	}
	return prose
}

// pruneBeside removes a node that is outside what the page marks as its content, unless it is content too.
func (ws weights) pruneBeside(n *html.Node, total int) {
	const shortestProse = 200
	if n.Type != html.ElementNode || isClutter(n, ws[n], false, total) {
		n.Parent.RemoveChild(n)
		return
	}
	switch n.DataAtom {
	case atom.Iframe, atom.Object, atom.Embed: // Each may call for a warning.
		return
	case atom.Section, atom.Article, atom.Table, atom.Dl, atom.Pre, atom.Form, atom.H1:
	default:
		isSection := hasHeading(n) && n.DataAtom != atom.Header
		isProse := n.DataAtom == atom.P && ws[n].prose >= shortestProse
		if !isSection && !isProse {
			// It may be a wrapper of something that is content.
			for _, kid := range slices.Collect(n.ChildNodes()) {
				ws.pruneBeside(kid, total)
			}
			if n.FirstChild == nil {
				n.Parent.RemoveChild(n)
			}
			return
		}
	}
	ws.prune(n, total, false)
	left := ws.measure(n)
	if left.prose <= left.linked {
		n.Parent.RemoveChild(n)
	}
}

// prune removes the clutter below n. Inside says that the page marks n as content.
func (ws weights) prune(n *html.Node, total int, inside bool) {
	for _, kid := range slices.Collect(n.ChildNodes()) {
		if kid.Type != html.ElementNode {
			continue
		}
		w := ws[kid]
		// A wrapper of the whole page may have any name.
		isUnwanted := w.prose*5 < total*2 && isClutter(kid, w, inside, total) ||
			kid.DataAtom == atom.Nav && w.prose <= w.linked
		switch {
		case isUnwanted && kid.DataAtom == atom.Td: // It stays, so that the cells after it keep their columns.
			kid.FirstChild, kid.LastChild = nil, nil
		case isUnwanted:
			n.RemoveChild(kid)
		case kid.DataAtom == atom.Pre || kid.DataAtom == atom.Code: // Their classes name tokens.
		case kid.DataAtom == atom.Table && hasHeaderRow(kid): // Its classes name columns, such as "share".
		default:
			isContent := kid.DataAtom == atom.Article || kid.DataAtom == atom.Main || kid.DataAtom == atom.Section
			ws.prune(kid, total, inside || isContent)
		}
	}
}

func hasHeaderRow(table *html.Node) bool {
	rows := rowsOf(table)
	return len(rows) > 0 && rows[0].isHeader && len(rows[0].cells) > 1
}

func isClutter(n *html.Node, w weight, inside bool, total int) bool {
	switch Attr(n, "role") {
	case "navigation", "banner", "contentinfo", "search", "complementary", "menu", "menubar", "dialog", "alertdialog":
		return true
	}
	switch n.DataAtom {
	case atom.Nav:
		return true
	case atom.Aside, atom.Footer:
		return !inside || w.linked > w.prose
	case atom.Header:
		return !inside && w.linked > w.prose
	case atom.Form:
		return w.prose < 200 && !isFilled(n)
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Tr, atom.Th:
		return false
	case atom.Td:
		if w.links == 0 {
			return false
		}
	}
	// A list of links is a menu, unless the page is little else or the text leads to it.
	if !inside && total > 500 && w.links >= 4 && w.linked > 6*w.prose && !amidText(n) {
		return true
	}
	if inside && w.prose > 400 && w.prose > 3*w.linked {
		return false
	}
	names := Attr(n, "class")
	// A section's id is often made of its heading, as in "cookie-settings".
	if !inside && (w.links > 0 || !hasHeading(n)) {
		names += " " + Attr(n, "id")
	}
	if !isBlock(n.DataAtom) && w.links == 0 {
		return false
	}
	return slices.ContainsFunc(wordsOf(names), func(word string) bool { return slices.Contains(clutterWords, word) })
}

func wordsOf(names string) []string {
	return strings.FieldsFunc(strings.ToLower(names), func(r rune) bool { return !unicode.IsLetter(r) })
}

func amidText(n *html.Node) bool {
	isList := n.DataAtom == atom.Ul || n.DataAtom == atom.Ol || n.DataAtom == atom.Dl
	before := n.PrevSibling
	for left := 6; isList && before != nil && left > 0; left-- {
		if before.DataAtom == atom.P {
			return true
		}
		before = before.PrevSibling
	}
	return slices.Contains([]atom.Atom{atom.P, atom.Table, atom.Tbody}, n.DataAtom)
}

func hasHeading(n *html.Node) bool {
	for kid := range n.ChildNodes() {
		if len(kid.Data) == 2 && kid.Data[0] == 'h' && kid.Type == html.ElementNode {
			return true
		}
	}
	return false
}
