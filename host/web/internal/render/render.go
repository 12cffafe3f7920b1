// Package render lays out an excerpt of a document for the page: as Markdown, as a sheet, as code or as plain lines.
//
// The result is a tree of [Node], and never HTML. The page makes an element of each node and a text node of each
// text, so nothing that a document says can run or load. Begin with [Excerpt].
package render

import (
	"slices"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/snippet"
	"github.com/anole/anole/sdk"
)

// Node is an element of the page or, without a Tag, a text.
type Node struct {
	Tag      string  `json:"tag,omitempty"`
	Text     string  `json:"text,omitempty"`
	Class    string  `json:"class,omitempty"`
	Children []*Node `json:"children,omitempty"`
	// Number is that of a line, a row, a page or an item of a list.
	Number int `json:"number,omitempty"`
	// LastPage is that of a section, whose text lies on the pages from Number to this one.
	LastPage int `json:"last_page,omitempty"`
	// IsFocus marks the block to scroll to.
	IsFocus bool `json:"focus,omitempty"`

	// Link is where a link or a picture leads, as the document has it. The caller sets the other fields from that.
	Link *sdk.Link `json:"-"`
	// URL is an address outside the database. Document and Heading name a place inside it.
	URL      string         `json:"url,omitempty"`
	Document *host.Document `json:"document,omitempty"`
	Heading  string         `json:"heading,omitempty"`
}

// IsHeading reports whether the node is a heading of any level.
func (n *Node) IsHeading() bool {
	return slices.Contains([]string{"h1", "h2", "h3", "h4", "h5", "h6"}, n.Tag)
}

func element(tag, class string, children ...*Node) *Node {
	return &Node{Tag: tag, Class: class, Children: children}
}

// Links returns the nodes that have a Link.
func Links(nodes []*Node) []*Node {
	var links []*Node
	for _, node := range nodes {
		if node.Link != nil {
			links = append(links, node)
		}
		links = append(links, Links(node.Children)...)
	}
	return links
}

// Excerpt lays out the part of an excerpt that is shown. It gives the class "cited" to its passage, and puts each
// of the matches, which must be in order, into a "mark".
func Excerpt(excerpt *host.Excerpt, matches []sdk.Range) []*Node {
	r := &renderer{Excerpt: excerpt, visible: excerpt.Shown, matches: matches}
	hasRows := slices.ContainsFunc(excerpt.Chunks, func(c corpus.Chunk) bool { return c.Rows[0] > 0 })
	switch {
	case len(excerpt.Chunks) == 0:
		return nil
	case hasRows:
		return r.sheet()
	case excerpt.ContentType == "code":
		return r.lines("code", r.lineNumbers())
	case excerpt.ContentType == "data", excerpt.ContentType == "csv":
		return r.lines("data", nil)
	case excerpt.IsMarkdown():
		return r.markdown(typed)
	case excerpt.ContentType == "text", excerpt.ContentType == "image":
		return r.lines("plain", nil)
	}
	return r.markdown(extracted)
}

type renderer struct {
	*host.Excerpt
	// visible is the part of the text that is being laid out.
	visible sdk.Range
	matches []sdk.Range
	// isInCitedBlock is true while the block that is being laid out lies wholly in the passage.
	isInCitedBlock bool
	hasFocus       bool
}

// block returns the element for a paragraph, a heading, a line or a row, or nil if none of its text is visible.
func (r *renderer) block(tag string, text sdk.Range, content func() []*Node) *Node {
	if !r.isVisible(text) {
		return nil
	}
	node := element(tag, "")
	if !r.hasFocus && !isEmpty(r.Focus) && text.End > r.Focus.Start {
		node.IsFocus = true
		r.hasFocus = true
	}
	// A chunk leaves out the white space at its ends.
	words := r.trim(text)
	r.isInCitedBlock = !isEmpty(r.Passage) && r.Passage.Start <= words.Start && words.End <= r.Passage.End
	if r.isInCitedBlock {
		node.Class = "cited"
	}
	node.Children = content()
	return node
}

func (r *renderer) isVisible(text sdk.Range) bool {
	if isEmpty(text) {
		return r.visible.Start <= text.Start && text.Start < r.visible.End
	}
	return !isEmpty(intersect(text, r.visible))
}

// text returns the nodes for the visible part of a range, with the passage and the matches marked.
func (r *renderer) text(text sdk.Range) []*Node {
	text = intersect(text, r.visible)
	cited := intersect(text, r.Passage)
	if r.isInCitedBlock || isEmpty(cited) {
		return r.marked(text)
	}
	return slices.Concat(
		r.marked(sdk.Range{Start: text.Start, End: cited.Start}),
		[]*Node{element("span", "cited", r.marked(cited)...)},
		r.marked(sdk.Range{Start: cited.End, End: text.End}),
	)
}

func (r *renderer) marked(text sdk.Range) []*Node {
	if isEmpty(text) {
		return nil
	}
	var nodes []*Node
	for piece, isMatch := range snippet.Pieces(r.Text, text, r.matches) {
		node := &Node{Text: piece}
		if isMatch {
			node = element("mark", "", node)
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// whole lays out a table's row without cutting it, as its cells would otherwise lose their columns.
func (r *renderer) whole(row sdk.Range, content func() []*Node) []*Node {
	visible := r.visible
	defer func() { r.visible = visible }()
	r.visible = row
	return content()
}

// rewrite changes each text among some nodes.
func rewrite(nodes []*Node, change func(string) string) []*Node {
	for _, node := range nodes {
		node.Text = change(node.Text)
		rewrite(node.Children, change)
	}
	return nodes
}

func (r *renderer) source(text sdk.Range) string { return r.Text[text.Start:text.End] }

func (r *renderer) trim(text sdk.Range) sdk.Range {
	const space = " \t\n"
	text.End = text.Start + len(strings.TrimRight(r.source(text), space))
	text.Start = text.End - len(strings.TrimLeft(r.source(text), space))
	return text
}

// split returns the ranges between the separators in a range.
func (r *renderer) split(text sdk.Range, separator string) []sdk.Range {
	var pieces []sdk.Range
	start := text.Start
	for piece := range strings.SplitSeq(r.source(text), separator) {
		pieces = append(pieces, sdk.Range{Start: start, End: start + len(piece)})
		start += len(piece) + len(separator)
	}
	return pieces
}

// lineStart returns the offset at which the line with some offset starts.
func (r *renderer) lineStart(offset int) int { return strings.LastIndexByte(r.Text[:offset], '\n') + 1 }

func intersect(a, b sdk.Range) sdk.Range {
	return sdk.Range{Start: max(a.Start, b.Start), End: min(a.End, b.End)}
}

func isEmpty(r sdk.Range) bool { return r.End <= r.Start }
