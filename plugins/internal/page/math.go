package page

import (
	"encoding/xml"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/equation"
	"github.com/anole/anole/plugins/internal/markup"
)

// equation writes an equation as linear text, and reports whether n was one. KaTeX, MathJax and MediaWiki
// leave several forms of each in a page, of which one is written: the MathML, or else the TeX.
func (p *printer) equation(n *html.Node) bool {
	switch {
	case isMathML(n):
		p.mathML(n)
	case isMathScript(n):
		before := previousElement(n)
		if before == nil || !isRendering(before) || mathMLIn(before) == nil {
			p.mathScript(n)
		}
	case !isRendering(n):
		return false
	case mathMLIn(n) != nil && !hasWord(n, "class", "MathJax_Preview"):
		p.mathML(mathMLIn(n))
	case hasScriptAfter(n):
	default:
		// The glyphs of a rendering are placed one by one, so x² would read as x2.
		text := Text(n)
		if text != "" || n.Data == "mjx-container" {
			p.Warn("an equation has neither MathML nor TeX, so its symbols may be missing or out of order")
			p.add(text)
		}
	}
	return true
}

// isMathML allows for XHTML's prefixes, as in m:math.
func isMathML(n *html.Node) bool {
	return n.DataAtom == atom.Math || n.Type == html.ElementNode && strings.HasSuffix(n.Data, ":math")
}

func isMathScript(n *html.Node) bool {
	return n.DataAtom == atom.Script && strings.HasPrefix(Attr(n, "type"), "math/")
}

func isRendering(n *html.Node) bool {
	return n.Data == "mjx-container" || len(n.Attr) > 0 && hasWord(n, "class", "katex", "MathJax", "MathJax_Preview",
		"MathJax_Display", "MathJax_SVG", "MathJax_SVG_Display", "MathJax_CHTML", "MJXc-display", "mwe-math-element")
}

func mathMLIn(n *html.Node) *html.Node {
	for below := range n.Descendants() {
		if isMathML(below) {
			return below
		}
	}
	return nil
}

// hasScriptAfter looks for the source that MathJax 2 keeps after a preview and a rendering.
func hasScriptAfter(n *html.Node) bool {
	for left := 4; left > 0 && n.NextSibling != nil; left-- {
		n = n.NextSibling
		if isMathScript(n) {
			return true
		}
	}
	return false
}

func (p *printer) mathML(n *html.Node) {
	p.addEquation(equation.MathML(toMarkup(n)), Attr(n, "display") == "block")
}

func (p *printer) mathScript(n *html.Node) {
	text := plainText(n)
	if strings.HasPrefix(Attr(n, "type"), "math/mml") {
		root, err := markup.Parse([]byte(text))
		if err == nil {
			text = equation.MathML(root.Child("math"))
		}
	}
	p.addEquation(compose.Squeeze(text), strings.Contains(Attr(n, "type"), "mode=display"))
}

func (p *printer) addEquation(text string, standsAlone bool) {
	if standsAlone {
		text = "\n" + text + "\n"
	}
	p.add(text)
}

func toMarkup(n *html.Node) *markup.Node {
	if n.Type == html.TextNode {
		return &markup.Node{Text: n.Data}
	}
	converted := &markup.Node{Name: n.Data[strings.IndexByte(n.Data, ':')+1:]}
	for _, a := range n.Attr {
		converted.Attrs = append(converted.Attrs, xml.Attr{Name: xml.Name{Local: a.Key}, Value: a.Val})
	}
	for child := range n.ChildNodes() {
		if child.Type != html.CommentNode {
			converted.Kids = append(converted.Kids, toMarkup(child))
		}
	}
	return converted
}
