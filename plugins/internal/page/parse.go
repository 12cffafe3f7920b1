package page

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/anole/anole/plugins/internal/lazyregexp"
	"github.com/anole/anole/sdk"
)

// LargestWhole is the size in bytes of the largest page that is parsed at once. Its tree takes up to 40 times that.
const LargestWhole = 8 << 20

// Parse reads HTML as a browser does, whatever is wrong with it, and applies the page's own style sheets.
func Parse(text string) (*html.Node, error) {
	root, _, err := parse(text, nil)
	return root, err
}

func parse(text string, earlier Sheet) (*html.Node, Sheet, error) {
	root, err := html.ParseWithOptions(strings.NewReader(text), html.ParseOptionEnableScripting(false))
	if err != nil { // Its only failure, on a string, is its own limit on nesting.
		return nil, nil, sdk.Errorf(sdk.TooLarge, "the page is nested more than 512 deep; exclude it")
	}
	sheet := slices.Concat(earlier, sheetOf(root))
	sheet.Apply(root)
	return root, sheet[:min(len(sheet), maxRules)], nil
}

// Trees parses a page of any size. One over [LargestWhole] gives several trees, to be written in turn.
func Trees(text string) iter.Seq2[*html.Node, error] {
	return func(yield func(*html.Node, error) bool) {
		if len(text) <= LargestWhole {
			yield(Parse(text))
			return
		}
		const pieceBytes = 1 << 20
		var sheet Sheet
		for piece := range pieces(text, pieceBytes) {
			var root *html.Node
			var err error
			root, sheet, err = parse(piece, sheet)
			if !yield(root, err) {
				return
			}
		}
	}
}

var selfClosed = lazyregexp.New(`<([\w:]+)(\s[^<>]*)?/>`)

var voidElements = strings.Fields("area base br col embed hr img input link meta param source track wbr")

// FromXHTML gives tags such as <title/> an end tag. XHTML ends them there, and an HTML parser would put
// the rest of the page inside.
func FromXHTML(text string) string {
	var out strings.Builder
	for {
		end := strings.Index(text, "/>")
		if end < 0 {
			return out.String() + text
		}
		end += len("/>")
		tag := selfClosed().FindStringSubmatch(text[max(strings.LastIndexByte(text[:end], '<'), 0):end])
		if tag == nil || slices.Contains(voidElements, tag[1]) {
			out.WriteString(text[:end])
		} else {
			out.WriteString(text[:end-len("/>")] + "></" + tag[1] + ">")
		}
		text = text[end:]
	}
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

func hasAttr(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

// hasWord reports whether an attribute, such as the class, has one of some words.
func hasWord(n *html.Node, attribute string, words ...string) bool {
	for word := range strings.FieldsSeq(Attr(n, attribute)) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

// previousElement returns the element before a node if only white space parts them, or else nil.
func previousElement(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && n.Type != html.ElementNode; n = n.PrevSibling {
		if n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" {
			return nil
		}
	}
	return n
}
