package text

import (
	"path"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/anole/anole/sdk"
)

const (
	maxLinks     = 10_000
	tooManyLinks = "only the first 10,000 links were recorded, though all of the text was indexed; " +
		"split the file to keep the others"

	maxLabelBytes  = 1000 // This is CommonMark's limit for what lies between a link's brackets.
	maxTargetBytes = 4096
)

// links returns the distinct links in the values of the front matter and in the page. It stops soon after maxLinks.
func (p *page) links(frontMatter []string) (links []sdk.Link) {
	seen := map[sdk.Link]bool{}
	add := func(link sdk.Link) {
		isUsable := link.Target != "" && len(link.Target) <= maxTargetBytes && !strings.HasPrefix(link.Target, "data:")
		if isUsable && !seen[link] {
			seen[link] = true
			links = append(links, link)
		}
	}

	for _, value := range frontMatter {
		for _, link := range wikiLinksIn(value) {
			add(link)
		}
	}
	for r := range inlinePieces(p.text, p.mayHaveLinks) {
		if len(links) > maxLinks {
			break
		}
		source := p.text[r.Start:r.End]
		if p.mayHoldLink(source) {
			visitLinks(p.parseInline(source), source, add)
		}
	}
	return links
}

// mayHoldLink spares the parser a text such as "[x] done", whose brackets are a link only if the page has definitions.
func (p *page) mayHoldLink(source string) bool {
	return p.definitionCount > 0 || strings.Contains(source, "](") || strings.Contains(source, "[[") ||
		strings.Contains(source, "<")
}

// visitLinks visits the links below a node. A picture comes before the link that surrounds it.
func visitLinks(node ast.Node, source string, visit func(sdk.Link)) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		visitLinks(child, source, visit)
	}

	sourceBytes := util.StringToReadOnlyBytes(source)
	switch n := node.(type) {
	case *ast.Link:
		target := n.Destination.Value(sourceBytes)
		visit(sdk.Link{Kind: sdk.LinkURL, Target: target, Text: visibleText(n, source, withAltText)})
	case *ast.Image:
		target := n.Destination.Value(sourceBytes)
		visit(sdk.Link{Kind: sdk.LinkImage, Target: target, Text: visibleText(n, source, withAltText)})
	case *ast.AutoLink:
		// CommonMark also takes names such as <xref:System.String> for addresses.
		address := unescape(n.Label.Str(sourceBytes))
		if strings.Contains(address, "://") || strings.HasPrefix(address, "mailto:") {
			visit(sdk.Link{Kind: sdk.LinkURL, Target: address, Text: oneLine(address)})
		}
	case *ast.RawHTML:
		visit(htmlLink(n.Value.Str(sourceBytes), source[htmlTagEnd(n):]))
	case *wikiLinkNode:
		visit(n.link)
	}
}

func htmlTagEnd(tag *ast.RawHTML) int {
	lines := tag.Value.Indices()
	return lines[len(lines)-1].Stop
}

// htmlLink reads the tag <a href="..."> or <img src="...">, given the source that follows it. Any other tag gives a
// link without a target.
func htmlLink(tag, after string) sdk.Link {
	switch {
	case strings.HasPrefix(tag, "<img"):
		return sdk.Link{Kind: sdk.LinkImage, Target: attribute(tag, "src"), Text: oneLine(attribute(tag, "alt"))}
	case strings.HasPrefix(tag, "<a "):
		link := sdk.Link{Kind: sdk.LinkURL, Target: attribute(tag, "href")}
		label, _, isClosed := strings.Cut(after, "<")
		if isClosed && len(label) <= maxLabelBytes {
			link.Text = oneLine(unescape(label))
		}
		return link
	}
	return sdk.Link{}
}

// attribute returns the quoted value of a tag's attribute, or "" if there is none.
func attribute(tag, name string) string {
	for _, quote := range [...]string{`"`, `'`} {
		before, after, _ := strings.Cut(tag, name+"="+quote)
		value, _, isClosed := strings.Cut(after, quote)
		if isClosed && isSpace(before[len(before)-1]) {
			return unescape(value)
		}
	}
	return ""
}

// wikiLink reads the [[page]], [[page|text]] or embedded ![[picture.png]] that s starts with, and returns its length
// in s. The length is zero if s starts with none.
func wikiLink(s string) (link sdk.Link, length int) {
	brackets, isEmbedded := strings.CutPrefix(s, "!")
	inside, ok := strings.CutPrefix(brackets, "[[")
	if !ok {
		return sdk.Link{}, 0
	}
	// Stopping at the next opening bracket too keeps the search linear when nothing is ever closed.
	n := strings.IndexAny(inside, "[]\n")
	if n <= 0 || n > maxLabelBytes {
		return sdk.Link{}, 0
	}
	after, isClosed := strings.CutPrefix(inside[n:], "]]")
	if !isClosed || strings.HasPrefix(after, "(") { // [[1]](notes.md) is an ordinary link.
		return sdk.Link{}, 0
	}

	target, label, hasLabel := strings.Cut(inside[:n], "|")
	if !hasLabel {
		label = target
	}
	target = strings.TrimSpace(strings.TrimSuffix(target, `\`)) // In a table the bar is escaped.
	link = sdk.Link{Kind: sdk.LinkWiki, Target: unescape(target), Text: oneLine(unescape(label))}
	if isEmbedded && isPicture(target) {
		link.Kind = sdk.LinkImage
	}
	return link, len(s) - len(after)
}

func isPicture(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp", ".avif":
		return true
	}
	return false
}

// wikiLinksIn returns the links to pages in a value of the front matter, where no other Markdown counts.
func wikiLinksIn(value string) (links []sdk.Link) {
	for value != "" {
		link, length := wikiLink(value)
		if link.Kind == sdk.LinkWiki {
			links = append(links, link)
		}
		value = value[max(length, 1):]
	}
	return links
}

// wikiLinkParser adds wiki links to goldmark.
type wikiLinkParser struct{}

func (wikiLinkParser) Trigger() []byte { return []byte("![") }

func (wikiLinkParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	link, length := wikiLink(util.BytesToReadOnlyString(line))
	if length == 0 {
		return nil
	}
	reader.Advance(length)
	node := &wikiLinkNode{link: link}
	node.Init(node)
	return node
}

type wikiLinkNode struct {
	ast.BaseInline
	link sdk.Link
}

var kindWikiLink = ast.NewNodeKind("WikiLink")

func (*wikiLinkNode) Kind() ast.NodeKind          { return kindWikiLink }
func (n *wikiLinkNode) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }
