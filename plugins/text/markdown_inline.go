package text

import (
	"iter"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/sdk"
)

const (
	// maxInlineBytes bounds what is parsed at once, so that no run of unclosed brackets can take quadratic time.
	maxInlineBytes = 8 << 10
	// maxHeadingSource bounds, in characters, the Markdown from which a heading's title is made.
	maxHeadingSource = 1000
)

// inlineParser reads the markup within paragraphs: links, code spans, emphasis and HTML tags.
var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](anyIndent{parser.NewParagraphParser()}, 0)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 0),
			util.Prioritized[parser.InlineParser](wikiLinkParser{}, 1),
			util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewAutoLinkParser(), 3),
			util.Prioritized(parser.NewRawHTMLParser(), 4),
			util.Prioritized(parser.NewEmphasisParser(), 5),
		),
	)
})

// anyIndent lets a paragraph start at an indented line.
type anyIndent struct{ parser.BlockParser }

func (anyIndent) CanAcceptIndentedLine() bool { return true }

func (p *page) parseInline(source string) ast.Node {
	return inlineParser().ParseStringSource(source, parser.WithContext(p.definitions))
}

// inlinePieces cuts each range that is longer than maxInlineBytes. It cuts between lines if it can, and otherwise
// after what may be the end of a link or a tag.
func inlinePieces(source string, ranges []sdk.Range) iter.Seq[sdk.Range] {
	return func(yield func(sdk.Range) bool) {
		for _, r := range ranges {
			for r.Start < r.End {
				piece := source[r.Start:r.End]
				if len(piece) > maxInlineBytes {
					piece = cutAfterLast(piece[:maxInlineBytes], "\n", ")>", " ")
				}
				if !yield(sdk.Range{Start: r.Start, End: r.Start + len(piece)}) {
					return
				}
				r.Start += len(piece)
			}
		}
	}
}

// cutAfterLast cuts s after the last of the characters in a set, and tries the sets in order.
func cutAfterLast(s string, sets ...string) string {
	for _, set := range sets {
		i := strings.LastIndexAny(s, set)
		if i >= 0 {
			return s[:i+1]
		}
	}
	return s
}

// headingTitle returns a heading's words, without markup or an anchor such as {#keys}.
func (p *page) headingTitle(source string) string {
	source = withoutAnchor(strings.TrimSpace(truncate(source, maxHeadingSource)))
	if !strings.ContainsAny(source, "\\`*_~[<&") {
		return oneLine(source)
	}
	tree := p.parseInline(source)
	// Pictures beside a heading's words are badges, but one that stands alone is a logo.
	title := visibleText(tree, source, withoutAltText)
	if title == "" {
		title = visibleText(tree, source, withAltText)
	}
	return title
}

func withoutAnchor(heading string) string {
	i := strings.LastIndexByte(heading, '{')
	if i <= 0 || !strings.HasSuffix(heading, "}") {
		return heading
	}
	for _, opening := range [...]string{"{#", "{ #", "{:", "{/*"} {
		if strings.HasPrefix(heading[i:], opening) {
			return strings.TrimSuffix(heading[:i], `\`)
		}
	}
	return heading
}

// altText says whether a picture counts as its alt text or as nothing.
type altText bool

const (
	withAltText    altText = true
	withoutAltText altText = false
)

// visibleText returns, as one line, what a reader sees of a node's children.
func visibleText(parent ast.Node, source string, alt altText) string {
	var out strings.Builder
	writeVisible(&out, parent, source, alt)
	return oneLine(out.String())
}

func writeVisible(out *strings.Builder, parent ast.Node, source string, alt altText) {
	sourceBytes := util.StringToReadOnlyBytes(source)
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			out.WriteString(strings.ReplaceAll(n.Value.Value(sourceBytes), "~~", "")) // ~~struck through~~
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.CodeSpan:
			out.WriteString(n.Value.Value(sourceBytes))
		case *ast.Emphasis:
			// CommonMark sees emphasis in 2*3*4, but the author did not.
			marks := ""
			if n.Pos() > 0 && chars.IsAlphanumeric(source[n.Pos()-1]) {
				marks = "*"
			}
			out.WriteString(marks)
			writeVisible(out, n, source, alt)
			out.WriteString(marks)
		case *ast.RawHTML:
			tag := n.Value.Str(sourceBytes)
			if !isMarkup(tag) {
				out.WriteString(tag)
			} else if strings.HasPrefix(tag, "<img") && alt == withAltText {
				out.WriteString(attribute(tag, "alt"))
			}
		case *ast.AutoLink:
			out.WriteString(unescape(n.Label.Str(sourceBytes)))
		case *wikiLinkNode:
			if n.link.Kind != sdk.LinkImage || alt == withAltText {
				out.WriteString(n.link.Text)
			}
		default:
			if n.Kind() != ast.KindImage || alt == withAltText {
				writeVisible(out, n, source, alt)
			}
		}
	}
}

// isMarkup tells an HTML tag from a type's parameter or a placeholder, as in List<T> and <file name>, which belong to
// a heading's words.
func isMarkup(tag string) bool {
	switch strings.Trim(tag, "<>") {
	case "a", "b", "i", "u", "s", "em", "strong", "code", "kbd", "tt", "sub", "sup", "small", "span", "mark",
		"del", "ins", "br":
		return true
	}
	return tag[1] == '/' || tag[1] == '!' || strings.HasSuffix(tag, "/>") || strings.Contains(tag, "=")
}

// unescape resolves backslash escapes and character references.
func unescape(s string) string { return string(text.NewDecoder().Decode([]byte(s))) }
