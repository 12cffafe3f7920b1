package render

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"

	"github.com/anole/anole/sdk"
)

// lineBreak is the only HTML that has an effect, since a table's cell can have no other kind of line break.
var lineBreak = regexp.MustCompile(`(?i)^<br\s*/?>$`)

// decoder resolves backslashes and entities.
var decoder = text.NewDecoder()

// inlines returns the nodes for the visible content of a paragraph, or of something within one.
func (m *markdown) inlines(parent ast.Node) []*Node {
	var nodes []*Node
	for child := range parent.Children() {
		nodes = append(nodes, m.inline(child)...)
	}
	return nodes
}

func (m *markdown) inline(node ast.Node) []*Node {
	content := func() []*Node { return m.inlines(node) }
	switch node := node.(type) {
	case *ast.Text:
		return m.plain(node)
	case *ast.CodeSpan:
		return m.container("code", func() []*Node { return m.verbatim(node.Value) })
	case *ast.Emphasis:
		return m.container("em", content)
	case *ast.Strong:
		return m.container("strong", content)
	case *gfm.Strikethrough:
		return m.container("del", content)
	case *ast.Link:
		return linkTo(sdk.Link{Kind: sdk.LinkURL, Target: node.Destination.Value(m.parsed)}, content())
	case *ast.AutoLink:
		link := sdk.Link{Kind: sdk.LinkURL, Target: node.Destination.Value(m.parsed)}
		return linkTo(link, m.verbatim(node.Label))
	case *wikiLink:
		return linkTo(node.link, m.text(node.label))
	case *ast.Image:
		return linkTo(sdk.Link{Kind: sdk.LinkImage, Target: node.Destination.Value(m.parsed)}, m.altText(node))
	case *gfm.FootnoteReference:
		return m.footnoteLabel(node.Label)
	case *ast.RawHTML:
		return m.tag(node)
	}
	return content()
}

func (m *markdown) plain(node *ast.Text) []*Node {
	source := sdk.Range{Start: node.Value.Index().Start, End: node.Value.Index().Stop}
	if !m.isVisible(source) {
		return nil
	}
	nodes := rewrite(m.text(source), func(text string) string { return string(decoder.Decode([]byte(text))) })
	switch {
	case node.HardLineBreak():
		nodes = append(nodes, element("br", ""))
	case node.SoftLineBreak():
		nodes = append(nodes, &Node{Text: "\n"})
	}
	return nodes
}

// verbatim returns the nodes for a value in which no character is markup.
func (m *markdown) verbatim(value text.Value) []*Node {
	// Goldmark owns a value that it had to rewrite, such as code with an escaped bar in a table. It has no offsets.
	if value.IsOwned() {
		return []*Node{{Text: value.Value(m.parsed)}}
	}
	var nodes []*Node
	for _, line := range value.Indices() {
		nodes = append(nodes, m.text(sdk.Range{Start: line.Start, End: line.Stop})...)
	}
	return nodes
}

// linkTo returns the node for a link or a picture, unless its label is out of sight.
func linkTo(link sdk.Link, label []*Node) []*Node {
	if len(label) == 0 {
		return nil
	}
	node := &Node{Tag: "a", Link: &link, Children: label}
	if link.Kind == sdk.LinkImage {
		node.Tag = "img"
	}
	return []*Node{node}
}

func (m *markdown) altText(picture *ast.Image) []*Node {
	hasNone := strings.HasPrefix(m.Text[picture.Pos():], "![]")
	if hasNone && m.isVisible(sdk.Range{Start: picture.Pos(), End: picture.Pos()}) {
		return []*Node{{Text: "picture"}}
	}
	return m.inlines(picture)
}

// tag shows a tag of HTML as it was typed.
func (m *markdown) tag(node *ast.RawHTML) []*Node {
	typed := m.verbatim(node.Value)
	switch {
	case len(typed) == 0:
		return nil
	case lineBreak.MatchString(node.Value.Str(m.parsed)):
		return []*Node{element("br", "")}
	}
	return []*Node{element("span", "html", typed...)}
}

// checkBox returns the box that opens the first paragraph of an item in a list of tasks.
func (m *markdown) checkBox(paragraph ast.Node) []*Node {
	status, isTask := extension.TaskStatusOf(paragraph.Parent())
	switch {
	case !isTask || paragraph.PreviousSibling() != nil || paragraph.Pos() < m.visible.Start:
		return nil
	case status == extension.TaskStatusCompleted:
		return []*Node{{Text: "☒ "}}
	}
	return []*Node{{Text: "☐ "}}
}
