package render

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/anole/anole/sdk"
)

// beforeLinks is a priority that comes before that of goldmark's own parser of links, which is 200.
const beforeLinks = 199

// wikiLinkSyntax matches [[page]], [[page|label]] and ![[picture.png]]. In a table, the bar is escaped.
var wikiLinkSyntax = regexp.MustCompile(`^(!?)\[\[([^\[\]|\n]+?)(?:\\?\|([^\[\]\n]+))?\]\]`)

var (
	wikiLinkKind      = ast.NewNodeKind("WikiLink")
	pictureExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp", ".avif"}
)

// wikiLink is a link by name in goldmark's syntax tree.
type wikiLink struct {
	ast.BaseInline
	link  sdk.Link
	label sdk.Range
}

func (*wikiLink) Kind() ast.NodeKind { return wikiLinkKind }

func (w *wikiLink) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(w, nil) }

type wikiLinkParser struct{}

func (wikiLinkParser) Trigger() []byte { return []byte("![") }

func (wikiLinkParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, segment := reader.PeekLine()
	match := wikiLinkSyntax.FindSubmatchIndex(line)
	if match == nil {
		return nil
	}
	group := func(n int) sdk.Range { return sdk.Range{Start: match[2*n], End: match[2*n+1]} }
	whole := group(0)
	if whole.End < len(line) && line[whole.End] == '(' {
		return nil // It is an ordinary link with a label in brackets, such as [[1]](notes.md).
	}
	reader.Advance(whole.End)

	target := group(2)
	link := sdk.Link{Kind: sdk.LinkWiki, Target: strings.TrimSpace(string(line[target.Start:target.End]))}
	isEmbedded := !isEmpty(group(1))
	if isEmbedded && slices.Contains(pictureExtensions, strings.ToLower(path.Ext(link.Target))) {
		link.Kind = sdk.LinkImage
	}
	label := group(3)
	if isEmpty(label) {
		label = target
	}
	label.Start += segment.Start
	label.End += segment.Start
	node := &wikiLink{link: link, label: label}
	node.Init(node)
	return node
}
