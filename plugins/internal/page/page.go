// Package page turns HTML into a document's text and structure.
package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

// Parse reads HTML as a browser does, whatever is wrong with it.
func Parse(text string) (*html.Node, error) {
	root, err := html.ParseWithOptions(strings.NewReader(text), html.ParseOptionEnableScripting(false))
	if err != nil { // its only failure, on a string, is its own limit on nesting
		return nil, sdk.Errorf(sdk.TooLarge, "the page is nested more than 512 deep; exclude it")
	}
	return root, nil
}

// Attr returns an attribute's value.
func Attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// Text returns the words below a node, on one line.
func Text(n *html.Node) string {
	p := printer{Writer: new(compose.Writer), flat: true}
	p.children(n)
	return compose.Squeeze(p.line.String())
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
	// line is the text of the current paragraph. If flat, everything goes there.
	line       strings.Builder
	flat, code bool
	// marker is owed to the next paragraph, which is an item at this depth.
	marker string
	depth  int
}

func (p *printer) flush() {
	if p.flat {
		if p.line.Len() > 0 && !strings.HasSuffix(p.line.String(), "\n") {
			p.line.WriteByte('\n')
		}
		return
	}
	var lines []string
	for line := range strings.Lines(p.line.String()) {
		lines = append(lines, compose.Squeeze(line))
	}
	p.line.Reset()
	if text := strings.TrimSpace(strings.Join(lines, "\n")); text != "" && p.marker != "" {
		p.Item(p.depth-1, p.marker, text)
		p.marker = ""
	} else {
		p.Paragraph(text)
	}
}

// gather returns the text below a node, and still records its links.
func (p *printer) gather(n *html.Node, code bool) string {
	inner := printer{Writer: p.Writer, flat: true, code: code}
	inner.children(n)
	return inner.line.String()
}

func (p *printer) children(n *html.Node) {
	for kid := range n.ChildNodes() {
		switch {
		case kid.Type == html.TextNode && p.code:
			p.line.WriteString(kid.Data)
		case kid.Type == html.TextNode:
			p.line.WriteString(strings.ReplaceAll(kid.Data, "\n", " "))
		case kid.Type == html.ElementNode && !unseen(kid):
			p.element(kid)
		}
	}
}

func (p *printer) element(n *html.Node) {
	switch n.DataAtom {
	case atom.Br:
		p.line.WriteByte('\n')
	case atom.Img:
		if source := Attr(n, "src"); !strings.HasPrefix(source, "data:") {
			p.Link(sdk.LinkImage, source, Attr(n, "alt"))
		}
		if alt := Attr(n, "alt"); alt != "" {
			p.line.WriteString(" " + compose.Squeeze(alt) + " ")
		}
	case atom.A:
		target, from := Attr(n, "href"), p.line.Len()
		p.children(n)
		if scheme, _, _ := strings.Cut(target, ":"); !strings.HasPrefix(target, "#") && scheme != "javascript" && scheme != "data" {
			p.Link(sdk.LinkURL, target, p.line.String()[min(from, p.line.Len()):])
		}
	case atom.Sup: // a note's number would otherwise join the word before it
		p.line.WriteByte(' ')
		p.children(n)
	default:
		if !slices.Contains(blocks, n.DataAtom) {
			p.children(n)
			return
		}
		p.flush()
		if p.flat || !p.structure(n) {
			p.children(n)
		}
		p.flush()
	}
}

var blocks = []atom.Atom{
	atom.P, atom.Div, atom.Li, atom.Td, atom.Tr, atom.Th, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Ul, atom.Ol, atom.Pre,
	atom.Table, atom.Caption, atom.Dl, atom.Dt, atom.Dd, atom.Blockquote, atom.Section, atom.Article, atom.Main, atom.Header, atom.Footer,
	atom.Aside, atom.Nav, atom.Figure, atom.Figcaption, atom.Details, atom.Summary, atom.Address, atom.Form, atom.Fieldset, atom.Legend,
	atom.Center, atom.Hr, atom.Hgroup, atom.Body, atom.Label,
}

// structure writes a heading, a list, code or a table, and reports whether n was one.
func (p *printer) structure(n *html.Node) bool {
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if p.anchors {
			p.Mark(sdk.Mark{Part: anchor(n)})
		}
		p.Heading(int(n.Data[1]-'0'), strings.TrimRight(p.gather(n, false), "¶§ \n"))
	case atom.Pre:
		p.Code(p.gather(n, true))
	case atom.Ul, atom.Ol:
		p.list(n)
	case atom.Table:
		return p.table(n)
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
	first := heading.PrevSibling == nil || heading.PrevSibling.PrevSibling == nil && heading.PrevSibling.Type == html.TextNode
	if id == "" && first {
		id = Attr(heading.Parent, "id")
	}
	if len(id) > 200 {
		return ""
	}
	return compose.Squeeze(id)
}

func (p *printer) list(n *html.Node) {
	number, err := strconv.Atoi(Attr(n, "start"))
	if err != nil {
		number = 1
	}
	p.depth++
	for item := range n.ChildNodes() {
		switch {
		case item.Type == html.TextNode:
			p.line.WriteString(item.Data)
		case item.Type != html.ElementNode || unseen(item):
		case item.DataAtom != atom.Li:
			p.element(item)
		default:
			p.flush()
			if p.marker = "-"; n.DataAtom == atom.Ol {
				p.marker = strconv.Itoa(number) + "."
			}
			number++
			p.element(item)
		}
	}
	p.depth, p.marker = p.depth-1, ""
}

// table declines one that only lays the page out.
func (p *printer) table(n *html.Node) bool {
	for d := range n.Descendants() {
		if slices.Contains([]atom.Atom{atom.Table, atom.H1, atom.H2, atom.H3, atom.Pre}, d.DataAtom) {
			return false
		}
	}
	var rows [][]string
	var caption string
	for d := range n.Descendants() {
		switch {
		case d.DataAtom == atom.Caption:
			caption = p.gather(d, false)
		case d.DataAtom == atom.Tr:
			rows = append(rows, nil)
		case (d.DataAtom == atom.Td || d.DataAtom == atom.Th) && len(rows) > 0 && !unseen(d.Parent):
			text := p.gather(d, false)
			if len(text) > 2000 {
				return false
			}
			span, _ := strconv.Atoi(Attr(d, "colspan"))
			rows[len(rows)-1] = append(append(rows[len(rows)-1], text), make([]string, min(max(span-1, 0), 20))...)
		}
	}
	p.Paragraph(compose.Squeeze(caption))
	p.Table(rows)
	return true
}

// unseen is true of what a reader does not see as text.
func unseen(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Iframe, atom.Head, atom.Title, atom.Select, atom.Textarea, atom.Dialog,
		atom.Canvas, atom.Audio, atom.Video, atom.Rt, atom.Rp, atom.Annotation, atom.AnnotationXml, atom.Desc, atom.Noframes, atom.Noembed:
		return true
	case atom.Body, atom.Html: // hidden only until a script has run
		return false
	case atom.Button: // unless it is a question that unfolds its answer
		return Attr(n, "aria-expanded") == ""
	}
	for _, a := range n.Attr {
		if a.Key == "hidden" && a.Val != "until-found" || a.Key == "style" && strings.Contains(strings.ReplaceAll(a.Val, " ", ""), "display:none") {
			return Attr(n, "role") != "tabpanel" && Attr(n, "role") != "region"
		}
	}
	return false
}
