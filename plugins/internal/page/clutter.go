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

// A weight measures the text below a node.
type weight struct {
	prose  int // bytes outside links
	linked int // bytes inside links
	links  int
}

type weights map[*html.Node]weight

// measure records the weights of a node and of all below it.
func (all weights) measure(n *html.Node) (w weight) {
	if n.DataAtom == atom.Select || n.DataAtom == atom.Iframe { // What they hold is not shown as text.
		return weight{}
	}
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			w.prose += len(strings.TrimSpace(child.Data))
		} else if child.Type == html.ElementNode && !isInvisible(child) {
			below := all.measure(child)
			w.prose += below.prose
			w.linked += below.linked
			w.links += below.links
		}
	}
	if n.DataAtom == atom.A && Attr(n, "href") != "" {
		w = weight{linked: w.prose + w.linked, links: 1}
	}
	all[n] = w
	return w
}

// RemoveClutter removes what surrounds a page's content. It errs towards keeping: text that is dropped can
// never be found.
func RemoveClutter(root *html.Node) {
	all := weights{}
	total := all.measure(root).prose
	content := root
	// On a short page, the footer alone may have more words than the content.
	competing := total - all.clutterBesideMain(root, total)
	for n := range root.Descendants() {
		// A <main> must have half of the prose. An <article> must have nine tenths, as it may be one of several.
		isRealMain := isMain(n) && all[n].prose*2 > competing
		isOnlyArticle := n.DataAtom == atom.Article && all[n].prose*10 > all[content].prose*9
		if isRealMain || isOnlyArticle {
			content = n
		}
	}

	all.prune(content, all[content].prose, content != root)
	for ; content.Parent != nil; content = content.Parent {
		for _, sibling := range slices.Collect(content.Parent.ChildNodes()) {
			if sibling != content {
				all.pruneBeside(sibling, total)
			}
		}
	}
}

func isMain(n *html.Node) bool { return n.DataAtom == atom.Main || Attr(n, "role") == "main" }

// clutterBesideMain returns the bytes of prose in the clutter around what a page first marks as its main content.
func (all weights) clutterBesideMain(root *html.Node, total int) (prose int) {
	for main := range root.Descendants() {
		if !isMain(main) {
			continue
		}
		for n := main; n.Parent != nil; n = n.Parent {
			for sibling := range n.Parent.ChildNodes() {
				// Much prose may be content, whatever it is called.
				const longestClutter = 1000
				w := all[sibling]
				if sibling != n && w.prose < longestClutter && isClutter(sibling, w, false, total) {
					prose += w.prose
				}
			}
		}
		break
	}
	return prose
}

// pruneBeside removes a node that lies outside the element which the page marks as its main content. A node that looks
// like content itself, such as a table or a long paragraph, stays.
func (all weights) pruneBeside(n *html.Node, total int) {
	const shortestProse = 200
	if n.Type != html.ElementNode || isClutter(n, all[n], false, total) {
		n.Parent.RemoveChild(n)
		return
	}
	switch n.DataAtom {
	case atom.Iframe, atom.Object, atom.Embed: // Each may call for a warning.
		return
	case atom.Section, atom.Article, atom.Table, atom.Dl, atom.Pre, atom.Form, atom.H1:
	default:
		isSection := hasHeading(n) && n.DataAtom != atom.Header
		isProse := n.DataAtom == atom.P && all[n].prose >= shortestProse
		if !isSection && !isProse {
			// It may be a wrapper of something that is content.
			for _, child := range slices.Collect(n.ChildNodes()) {
				all.pruneBeside(child, total)
			}
			if n.FirstChild == nil {
				n.Parent.RemoveChild(n)
			}
			return
		}
	}
	all.prune(n, total, false)
	left := all.measure(n)
	if left.prose <= left.linked {
		n.Parent.RemoveChild(n)
	}
}

// prune removes the clutter below n. Inside says that the page marks n as content.
func (all weights) prune(n *html.Node, total int, inside bool) {
	for _, child := range slices.Collect(n.ChildNodes()) {
		if child.Type != html.ElementNode {
			continue
		}
		w := all[child]
		// An element with two fifths of the prose may be a wrapper of the page, whatever it is called.
		isSmall := w.prose*5 < total*2
		isMenu := child.DataAtom == atom.Nav && w.prose <= w.linked
		isUnwanted := isSmall && isClutter(child, w, inside, total) || isMenu
		switch {
		case isUnwanted && child.DataAtom == atom.Td: // It stays, so that the cells after it keep their columns.
			child.FirstChild = nil
			child.LastChild = nil
		case isUnwanted:
			n.RemoveChild(child)
		case child.DataAtom == atom.Pre || child.DataAtom == atom.Code: // Their classes name tokens.
		case child.DataAtom == atom.Table && hasHeaderRow(child): // Its classes name columns, such as "share".
		default:
			isContent := child.DataAtom == atom.Article || child.DataAtom == atom.Main || child.DataAtom == atom.Section
			all.prune(child, total, inside || isContent)
		}
	}
}

func hasHeaderRow(table *html.Node) bool {
	rows := rowsOf(table)
	return len(rows) > 0 && rows[0].isHeader && len(rows[0].cells) > 1
}

// isClutter reports whether an element is navigation, a footer or the like. It goes by the role, the tag, the share of
// links, and last the class and id. The argument inside is true within what the page marks as its content, and total is
// the number of bytes of prose on the whole page.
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
		const maxSearchForm = 200
		return w.prose < maxSearchForm && !isFilled(n)
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Tr, atom.Th:
		return false
	case atom.Td:
		if w.links == 0 {
			return false
		}
	}
	// A list of links is a menu, unless the page is little else or the text leads to it.
	const minPageProse, minMenuLinks = 500, 4
	isListOfLinks := w.links >= minMenuLinks && w.linked > 6*w.prose
	if !inside && total > minPageProse && isListOfLinks && !followsText(n) {
		return true
	}
	// Within the content, a long passage stays whatever it is called.
	const minPassage = 400
	if inside && w.prose > minPassage && w.prose > 3*w.linked {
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

// followsText reports whether an element is running text or a table, or is a list that a paragraph introduces.
func followsText(n *html.Node) bool {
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
	for child := range n.ChildNodes() {
		if len(child.Data) == 2 && child.Data[0] == 'h' && child.Type == html.ElementNode {
			return true
		}
	}
	return false
}
