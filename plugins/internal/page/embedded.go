package page

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/anole/anole/sdk"
)

// mediaWords, in a frame's address or names, show that it holds a player, a map or a widget, and no text.
var mediaWords = strings.Fields(`youtube vimeo dailymotion spotify soundcloud video videos audio player flash swf mp
	image png jpg jpeg gif webp svg maps widget widgets plugins like follow comments disqus recaptcha
	doubleclick googlesyndication safeframe banner`)

// embedded reads a frame whose page is in the file, and warns of one that shows another document.
func (p *printer) embedded(n *html.Node) {
	if n.DataAtom == atom.Object {
		p.children(n) // They are what a browser shows if it cannot show the object.
	}
	source := cmp.Or(Attr(n, "src"), Attr(n, "data"))
	scheme, _, _ := strings.Cut(source, ":")
	switch {
	case isDecoration(n, source):
	case hasAttr(n, "srcdoc") && !p.isInFrame:
		p.inlineFrame(Attr(n, "srcdoc"))
	case hasAttr(n, "srcdoc") || scheme == "data":
		p.Warn("a document that is encoded in an <%s> was not read; save it as a file of its own", n.Data)
	case source != "" && scheme != "about" && scheme != "javascript":
		p.Link(sdk.LinkURL, source, Attr(n, "title"))
		p.Warn("the <%s> that shows %.200s was not read; index that document too", n.Data, source)
	}
}

func (p *printer) inlineFrame(text string) {
	root, err := Parse(text)
	if err != nil {
		p.Warn("an <iframe> was not read, as it is nested too deeply")
		return
	}
	// Each frame inside a frame would be parsed once more.
	p.isInFrame = true
	p.children(root)
	p.isInFrame = false
}

func isDecoration(n *html.Node, source string) bool {
	// A frame that is this small, in pixels, is a button, a banner or a counter.
	const leastSide, adWidth, adHeight = 100, 336, 280
	width := numberOr(n, "width", adWidth+1)
	height := numberOr(n, "height", adHeight+1)
	isSmall := min(width, height) < leastSide || width <= adWidth && height <= adHeight
	isHidden := strings.Contains(strings.ReplaceAll(Attr(n, "style"), " ", ""), "visibility:hidden")
	if isSmall || isHidden {
		return true
	}
	address, _, _ := strings.Cut(source[:min(len(source), 500)], "?")
	address, _, _ = strings.Cut(address, ",")
	if strings.HasSuffix(strings.ToLower(address), ".pdf") {
		return false
	}
	// A document must be able to scroll.
	if n.DataAtom == atom.Iframe && Attr(n, "scrolling") == "no" {
		return true
	}
	names := strings.Join([]string{address, Attr(n, "type"), Attr(n, "id"), Attr(n, "name"), Attr(n, "class")}, " ")
	isPlayer := strings.Contains(Attr(n, "allow"), "autoplay")
	return isPlayer || slices.ContainsFunc(wordsOf(names), func(word string) bool {
		return slices.Contains(mediaWords, word) || slices.Contains(clutterWords, word)
	})
}
