// Package page turns HTML into a document's text and structure.
//
// A loader calls [Parse] or [Trees], then [RemoveClutter] if it wants only a page's main content, and then [Write].
package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/inline"
	"github.com/anole/anole/sdk"
)

// Text returns the words below a node, on one line.
func Text(n *html.Node) string {
	p := printer{Writer: new(compose.Writer)}
	return compose.Squeeze(p.flatText(n, false))
}

// Write adds the content below a node. With anchors, text is marked with the id
// of the heading above it, so that a citation is a link to that place.
func Write(w *compose.Writer, n *html.Node, anchors bool) {
	p := printer{Writer: w, anchors: anchors}
	p.children(n)
	p.flush()
}

type printer struct {
	*compose.Writer
	anchors bool
	// line is the text of the current paragraph.
	line inline.Builder
	// flat is true in a heading or a cell, where all text goes into line. code is true where line ends matter.
	flat, code bool
	// hasText says that something was added since the last flush.
	hasText   bool
	style     inline.Style
	isInFrame bool
	// linkText gathers the words of the link that is open, if one is.
	linkText *strings.Builder
	// If marker is set, the next paragraph is a list item with that bullet or number, at this depth.
	marker string
	depth  int
}

func (p *printer) add(text string) {
	if text == "" {
		return
	}
	p.line.Write(text, p.style)
	p.hasText = !p.code || !strings.HasSuffix(text, "\n")
	if p.linkText != nil {
		p.linkText.WriteString(text)
	}
}

// flush ends the paragraph.
func (p *printer) flush() {
	if !p.hasText {
		return
	}
	if p.flat {
		p.add("\n")
		p.hasText = false
		return
	}
	var lines []string
	for line := range strings.Lines(p.line.String()) {
		lines = append(lines, compose.Squeeze(line))
	}
	p.line = inline.Builder{}
	p.hasText = false
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	switch {
	case text == "" || text == emptyBox: // A box without words is a switch that folds a menu.
	case p.marker != "":
		p.Item(p.depth-1, p.marker, text)
		p.marker = ""
	default:
		p.Paragraph(text)
	}
}

// flatText returns the text below a node, and still records its links.
func (p *printer) flatText(n *html.Node, code bool) string {
	inner := printer{Writer: p.Writer, flat: true, code: code, linkText: p.linkText, isInFrame: p.isInFrame}
	inner.style.Struck = p.style.Struck
	inner.children(n)
	return inner.line.String()
}

func (p *printer) children(n *html.Node) {
	for child := range n.ChildNodes() {
		p.node(child)
	}
}

func (p *printer) node(n *html.Node) {
	switch {
	case n.Type == html.TextNode && p.code:
		p.add(n.Data)
	case n.Type == html.TextNode:
		p.add(strings.ReplaceAll(n.Data, "\n", " "))
	case n.Type == html.ElementNode && !isInvisible(n):
		p.styled(n)
	}
}

// styled writes an element in the style that it gives its text.
func (p *printer) styled(n *html.Node) {
	outer := p.style
	own := styleOf(n)
	p.style.Struck = outer.Struck || own.Struck
	// Editors write <sup><span style="vertical-align: super">, which is raised once.
	isNested := outer.Position != inline.Baseline && own.Position != inline.Baseline && hasSiblings(n)
	switch {
	case isNested && own.Position == inline.Raised:
		p.add(inline.Superscript(Text(n)))
	case isNested:
		p.add(inline.Subscript(Text(n)))
	default:
		p.style.Position = cmp.Or(own.Position, outer.Position)
		p.element(n)
	}
	p.style = outer
}

func hasSiblings(n *html.Node) bool { return n.PrevSibling != nil || n.NextSibling != nil }

func (p *printer) element(n *html.Node) {
	if p.equation(n) {
		return
	}
	switch n.DataAtom {
	case atom.Br:
		p.add("\n")
	case atom.Img:
		p.picture(n)
	case atom.A:
		p.link(n)
	case atom.Input, atom.Select, atom.Textarea:
		p.field(n)
	case atom.Label:
		p.label(n)
	case atom.Iframe, atom.Frame, atom.Object, atom.Embed:
		p.embedded(n)
	default:
		if !isBlock(n.DataAtom) {
			p.children(n)
			return
		}
		p.flush()
		if !p.structure(n) {
			p.children(n)
		}
		p.flush()
	}
}

func (p *printer) picture(n *html.Node) {
	source := Attr(n, "src")
	alt := Attr(n, "alt")
	if !strings.HasPrefix(source, "data:") {
		p.Link(sdk.LinkImage, source, alt)
	}
	if alt != "" {
		p.add(" " + compose.Squeeze(alt) + " ")
	}
}

func (p *printer) link(n *html.Node) {
	outer := p.linkText
	p.linkText = new(strings.Builder)
	label := p.noteLabel(n)
	if label != "" {
		p.style.Position = inline.Baseline
		p.add("[^" + label + "]")
	} else {
		p.children(n)
	}
	target := Attr(n, "href")
	scheme, _, _ := strings.Cut(target, ":")
	if !strings.HasPrefix(target, "#") && scheme != "javascript" && scheme != "data" {
		p.Link(sdk.LinkURL, target, p.linkText.String())
	}
	p.linkText = outer
}

// noteLabel returns the number or the sign of a link that refers to a footnote, which must not read as a power.
// It returns "" for any other link, and for one that is in brackets already.
func (p *printer) noteLabel(link *html.Node) string {
	const longestLabel = 8
	if !strings.Contains(Attr(link, "href"), "#") {
		return ""
	}
	only := link.FirstChild
	isRaised := p.style.Position == inline.Raised ||
		only != nil && !hasSiblings(only) && styleOf(only).Position == inline.Raised
	isDeclared := hasWord(link, "role", "doc-noteref") || hasWord(link, "epub:type", "noteref") ||
		hasWord(link, "class", "noteref", "footnote-ref", "footnote-reference")
	if !isRaised && !isDeclared {
		return ""
	}
	label := plainText(link)
	before := link.PrevSibling
	isBracketed := strings.HasPrefix(label, "[") || before != nil && strings.HasSuffix(before.Data, "[")
	if isBracketed || len(label) > longestLabel {
		return ""
	}
	return label
}

// plainText returns the characters below a node as they are, whatever their style.
func plainText(n *html.Node) string {
	var text strings.Builder
	for below := range n.Descendants() {
		if below.Type == html.TextNode {
			text.WriteString(below.Data)
		}
	}
	return compose.Squeeze(text.String())
}

// isInvisible is true of what a reader does not see as text.
func isInvisible(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Style, atom.Template, atom.Noscript, atom.Head, atom.Title, atom.Dialog, atom.Datalist, atom.Canvas,
		atom.Audio, atom.Video, atom.Rt, atom.Rp, atom.Desc, atom.Noframes, atom.Noembed:
		return true
	case atom.Script:
		return !isMathScript(n)
	case atom.Body, atom.Html: // It is hidden only until a script has run.
		return false
	case atom.Button: // A button that unfolds a section is its title, like a question in a FAQ.
		return Attr(n, "aria-expanded") == ""
	}
	for _, a := range n.Attr {
		isHidden := a.Key == "hidden" && a.Val != "until-found" ||
			a.Key == "style" && strings.Contains(strings.ReplaceAll(a.Val, " ", ""), "display:none")
		if isHidden {
			return !hasWord(n, "role", "tabpanel", "region")
		}
	}
	return false
}
