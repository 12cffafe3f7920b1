package render

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/anole/anole/sdk"
)

// Loaders open a list or a block of code only in these ways. Markdown has others, but a line such as "+ 5 degrees" or
// "~~~ Best wishes" is the document's own, and would lose its sign or its words.
var (
	listMarker = regexp.MustCompile(`^\s*(-|\d+\.)\s`)
	fence      = regexp.MustCompile("^\\s*```+\\w*\n")
)

// onlyAt returns a parser that opens its block only at a line that fits a pattern.
func onlyAt(opening *regexp.Regexp, blocks parser.BlockParser) parser.BlockParser {
	return narrowParser{blocks, opening}
}

type narrowParser struct {
	parser.BlockParser
	opening *regexp.Regexp
}

func (p narrowParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if !p.opening.Match(line) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

// struckOut is the only formatting within a line. Markdown would also strike out the middle of "5~10 or 20~30".
var struckOut = regexp.MustCompile(`~~[^~]+~~`)

// fullLine is the least length, in bytes, of a line that may have been broken only because the page ended.
const fullLine = 45

// extractedWords returns the lines of a block that a loader wrote, without taking any character for Markdown.
func (m *markdown) extractedWords(block ast.BlockNode) []*Node {
	var nodes []*Node
	var previous string
	for _, segment := range block.Source() {
		line := m.trim(sdk.Range{Start: segment.Start, End: segment.Stop})
		if !m.isVisible(line) {
			continue
		}
		if previous != "" {
			nodes = append(nodes, m.breakAfter(previous))
		}
		nodes = append(nodes, m.extractedLine(line)...)
		previous = m.source(line)
	}
	return nodes
}

// breakAfter returns what separates a line from the next. A PDF's sentences run on, so that they fit any screen.
func (m *markdown) breakAfter(line string) *Node {
	endsSentence := strings.ContainsAny(line[len(line)-1:], ".:!?")
	if m.ContentType == "pdf" && len(line) >= fullLine && !endsSentence {
		return &Node{Text: " "}
	}
	return element("br", "")
}

func (m *markdown) extractedLine(line sdk.Range) []*Node {
	const mark = len("~~")
	var nodes []*Node
	next := line.Start
	for _, match := range struckOut.FindAllStringIndex(m.source(line), -1) {
		start := line.Start + match[0]
		end := line.Start + match[1]
		nodes = append(nodes, m.text(sdk.Range{Start: next, End: start})...)
		nodes = append(nodes, element("del", "", m.text(sdk.Range{Start: start + mark, End: end - mark})...))
		next = end
	}
	nodes = append(nodes, m.text(sdk.Range{Start: next, End: line.End})...)
	// A bar in a cell is the only character that loaders escape.
	return rewrite(nodes, func(text string) string { return strings.ReplaceAll(text, `\|`, "|") })
}
