package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/anole/anole/sdk"
)

// A dialect is one of the two kinds of Markdown that documents have.
type dialect int

const (
	// typed is what a person wrote in a Markdown file.
	typed dialect = iota
	// extracted is what a loader made of a PDF, a letter or a web page. Its headings, lists and tables are Markdown,
	// but its words are not escaped, so that an asterisk is an asterisk.
	extracted
)

var parsers = map[dialect]parser.Parser{
	typed: parser.New(
		parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser()),
		parser.WithInlineParsers(util.Prioritized[parser.InlineParser](wikiLinkParser{}, beforeLinks)),
	),
	extracted: parser.New(
		parser.WithDefaultParsers(false),
		parser.WithExtensions(extension.NewTableParser()),
		parser.WithBlockParsers(
			util.Prioritized(onlyAt(listMarker, parser.NewListParser()), 1),
			util.Prioritized(parser.NewListItemParser(), 2),
			util.Prioritized(parser.NewCodeBlockParser(), 3),
			util.Prioritized(parser.NewATXHeadingParser(), 4),
			util.Prioritized(onlyAt(fence, parser.NewFencedCodeBlockParser()), 5),
			util.Prioritized(parser.NewParagraphParser(), 6),
		),
	),
}

// maxDepth is how deeply quotations, lists and emphasis nest on the page. What lies deeper is shown at this depth.
const maxDepth = 24

// markdown turns goldmark's syntax tree into nodes.
type markdown struct {
	*renderer
	dialect dialect
	// parsed is the text that the tree was made from.
	parsed []byte
	depth  int
}

func (r *renderer) markdown(dialect dialect) []*Node {
	m := &markdown{renderer: r, dialect: dialect, parsed: []byte(r.Text)}
	document := parsers[dialect].Parse(m.parsed)
	if r.Chunks[0].Pages[0] == 0 {
		return m.blocks(document)
	}

	var sections []*Node
	start := r.Shown.Start
	for i := range r.Chunks {
		pages := r.pagesOf(i)
		end := r.Shown.End
		if i+1 < len(r.Chunks) {
			if r.pagesOf(i+1) == pages {
				continue
			}
			// A line is on one page, so the section can end before the line in which the next chunk starts.
			end = max(start, r.lineStart(r.Chunks[i+1].Start))
		}
		r.visible = intersect(sdk.Range{Start: start, End: end}, r.Shown)
		start = end
		section := &Node{Tag: "section", Number: pages[0], LastPage: pages[1], Children: m.blocks(document)}
		if len(section.Children) > 0 {
			sections = append(sections, section)
		}
	}
	return sections
}

// pagesOf returns the first and the last page of the text from the start of a chunk to that of the next. They differ
// if the chunker runs across pages. Where in a chunk a page ends is not stored, so the section is then named for both.
func (r *renderer) pagesOf(i int) [2]int {
	pages := r.Chunks[i].Pages
	if i+1 < len(r.Chunks) {
		pages[1] = min(pages[1], r.Chunks[i+1].Pages[0])
	}
	return pages
}

// blocks returns the nodes for the visible children of a block.
func (m *markdown) blocks(parent ast.Node) []*Node {
	var nodes []*Node
	for child := range parent.Children() {
		switch child := child.(type) {
		case *ast.Heading:
			nodes = appendIfVisible(nodes, m.prose(fmt.Sprint("h", child.Level), child))
		case *ast.Paragraph:
			nodes = appendIfVisible(nodes, m.paragraph(child))
		case *ast.CodeBlock:
			nodes = append(nodes, m.code(child.Value)...)
		case *ast.HTMLBlock:
			nodes = append(nodes, m.code(child.Value)...)
		case *ast.Blockquote:
			nodes = append(nodes, m.container("blockquote", func() []*Node { return m.blocks(child) })...)
		case *ast.List:
			nodes = append(nodes, m.list(child)...)
		case *gfm.Table:
			nodes = appendIfVisible(nodes, m.table(child))
		case *gfm.FootnoteDefinition:
			nodes = append(nodes, m.container("div", func() []*Node { return m.footnote(child) })...)
		case *ast.ThematicBreak:
			if m.isVisible(sdk.Range{Start: child.Pos(), End: child.Pos()}) {
				nodes = append(nodes, element("hr", ""))
			}
		}
	}
	return nodes
}

// container puts some content into an element, unless there is none or it would lie too deep.
func (m *markdown) container(tag string, content func() []*Node) []*Node {
	m.depth++
	defer func() { m.depth-- }()
	children := content()
	if len(children) == 0 || m.depth > maxDepth {
		return children
	}
	isUncited := func(child *Node) bool { return child.Class != "cited" }
	if slices.ContainsFunc(children, isUncited) {
		return []*Node{element(tag, "", children...)}
	}
	return []*Node{element(tag, "cited", children...)}
}

func (m *markdown) prose(tag string, block ast.BlockNode) *Node {
	if len(block.Source()) == 0 {
		return nil
	}
	return m.block(tag, rangeOf(block), func() []*Node { return m.words(block) })
}

// words returns the content of a heading, a paragraph or a cell.
func (m *markdown) words(block ast.BlockNode) []*Node {
	if m.dialect == typed {
		return append(m.checkBox(block), m.inlines(block)...)
	}
	return m.extractedWords(block)
}

func (m *markdown) paragraph(block ast.BlockNode) *Node {
	if m.dialect == extracted && m.isBareTable(block) {
		return m.bareTable(block)
	}
	return m.prose("p", block)
}

// footnote lays out a footnote where it was written, after its label.
func (m *markdown) footnote(note *gfm.FootnoteDefinition) []*Node {
	label := m.footnoteLabel(note.Label)
	blocks := m.blocks(note)
	if len(label) == 0 || m.depth > maxDepth {
		return blocks
	}
	if len(blocks) == 0 || blocks[0].Tag != "p" {
		return append(label, blocks...)
	}
	blocks[0].Children = slices.Concat(label, []*Node{{Text: " "}}, blocks[0].Children)
	return blocks
}

func (m *markdown) footnoteLabel(label text.Value) []*Node {
	return m.container("sup", func() []*Node { return m.verbatim(label) })
}

// code lays out a block of code. HTML is shown in the same way, and so has no effect.
func (m *markdown) code(lines text.Lines) []*Node {
	return m.container("pre", func() []*Node {
		var nodes []*Node
		for _, segment := range lines.Segments() {
			line := sdk.Range{Start: segment.Start, End: segment.Stop}
			nodes = appendIfVisible(nodes, m.block("div", line, func() []*Node { return m.text(line) }))
		}
		return nodes
	})
}

func (m *markdown) list(list *ast.List) []*Node {
	tag := "ul"
	if list.IsOrdered() {
		tag = "ol"
	}
	return m.container(tag, func() []*Node {
		var items []*Node
		number := list.Start
		for item := range list.Children() {
			nodes := m.container("li", func() []*Node { return m.blocks(item) })
			if list.IsOrdered() && len(nodes) > 0 && nodes[0].Tag == "li" {
				nodes[0].Number = m.numberOf(item, number)
			}
			items = append(items, nodes...)
			number++
		}
		return items
	})
}

// numberOf returns the number to show for an item of a list. Markdown counts the items whatever they say, but the
// clauses of a contract must keep their own numbers.
func (m *markdown) numberOf(item ast.Node, counted int) int {
	if m.dialect == typed || item.Pos() < 0 {
		return counted
	}
	line := strings.TrimLeft(m.Text[item.Pos():], " \t")
	digits := line[:len(line)-len(strings.TrimLeft(line, "0123456789"))]
	written, err := strconv.Atoi(digits)
	if err != nil {
		return counted
	}
	return written
}

// rangeOf returns the range of a block's lines, of which it must have some.
func rangeOf(block ast.BlockNode) sdk.Range {
	lines := block.Source()
	return sdk.Range{Start: lines[0].Start, End: lines[len(lines)-1].Stop}
}
