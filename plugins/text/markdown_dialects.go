package text

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/sdk"
)

// A syntax is a kind of block that CommonMark lacks, or leaves unread as HTML.
type syntax int

const (
	comment syntax = iota
	embeddedCode
	htmlHeading
	htmlTable
	pipeTable
)

// A dialectNode is a block in one of those syntaxes. Nothing within it is a heading.
type dialectNode struct {
	containerNode
	syntax syntax
	block  sdk.Block
}

var kindDialect = ast.NewNodeKind("Dialect")

func newDialectNode(syntax syntax, block sdk.Block) *dialectNode {
	node := &dialectNode{syntax: syntax, block: block}
	node.kind = kindDialect
	node.Init(node)
	return node
}

// dialectParser recognises tables, comments, formulas, raw HTML and the JavaScript of MDX.
type dialectParser struct{ baseParser }

func (dialectParser) CanAcceptIndentedLine() bool { return false }

func (dialectParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	state := stateOf(context)
	source := util.BytesToReadOnlyString(reader.Source())
	_, position := reader.Position()
	line := strings.TrimLeft(source[position.Start:position.Stop], " \t")
	at := position.Stop - len(line)
	line = strings.TrimSpace(line)

	var node *dialectNode
	if state.isMDX {
		mayBeModule := parent.Kind() == ast.KindDocument && !isInParagraph(context) && at == position.Start
		node = state.javaScript(source, at, line, mayBeModule)
	}
	mayBeCode := parent.Kind() == kindIndented && !state.isMDX
	if node == nil && !mayBeCode {
		node = state.enclosure(source, at, line)
	}
	if node == nil {
		node = pipeTableAt(source, at, line)
	}
	if node == nil {
		node = htmlHeadingAt(source, at, line)
	}
	if node == nil {
		return nil, parser.NoChildren
	}
	skipTo(reader, node.block.End)
	return node, parser.NoChildren
}

// Each of the functions below is given a line without its indentation, and the offset of that in the source.
// It returns the block that the line opens, or nil.

var enclosures = []struct {
	open, close string
	syntax      syntax
}{
	{"<!--", "-->", comment},
	{"{/*", "*/}", comment},
	{"<pre", "</pre>", embeddedCode},
	{"<script", "</script>", embeddedCode},
	{"<style", "</style>", embeddedCode},
	{"<table", "</table>", htmlTable},
	{"$$", "$$", embeddedCode},
}

// enclosure reads a block that runs to a closing mark. An opening mark that is never closed is only text.
func (state *parseState) enclosure(source string, at int, line string) *dialectNode {
	// Most lines start with a word, and need not be compared with every opening mark.
	if line == "" || chars.IsAlphanumeric(line[0]) {
		return nil
	}
	for _, e := range enclosures {
		after, ok := strings.CutPrefix(line, e.open)
		if !ok {
			continue
		}
		isLongerName := e.syntax != comment && after != "" && after[0] != '>' && !isSpace(after[0]) // <preview>
		if isLongerName {
			return nil
		}
		from := at + len(e.open)
		closing := state.marks.index(source, e.close, from)
		// A formula has no blank lines, so a "$$" before one is a stray.
		if closing < 0 || e.close == "$$" && strings.Contains(source[from:closing], "\n\n") {
			return nil
		}
		block := sdk.Block{Kind: sdk.BlockCode, Range: wholeLines(source, at, closing)}
		if e.syntax == htmlTable {
			block.Kind = sdk.BlockTable
			block.HeaderEnd = htmlHeaderEnd(source[:block.End], block.Start)
		}
		return newDialectNode(e.syntax, block)
	}
	return nil
}

// htmlHeaderEnd returns the end of the last row before the first data cell of the table at start, or zero.
func htmlHeaderEnd(source string, start int) int {
	const rowEnd = "</tr>"
	header, _, _ := strings.Cut(source[start:], "<td")
	end := strings.LastIndex(header, rowEnd)
	if end < 0 {
		return 0
	}
	return start + end + len(rowEnd)
}

// htmlHeadingAt reads a line such as <h1 align="center">Title</h1>, with which many READMEs begin.
func htmlHeadingAt(source string, at int, line string) *dialectNode {
	if len(line) < len("<h1>") || line[:2] != "<h" || line[2] < '1' || line[2] > '6' {
		return nil
	}
	_, content, _ := strings.Cut(line, ">")
	title, ok := strings.CutSuffix(content, "</"+line[1:3]+">")
	if !ok {
		return nil
	}
	level := int(line[2] - '0')
	block := sdk.Block{Kind: sdk.BlockHeading, Range: wholeLines(source, at, at), Level: level, Title: title}
	return newDialectNode(htmlHeading, block)
}

// pipeTableAt reads a table whose header is the line. Goldmark's own extension makes a node for every cell, even a
// missing one, so a wide header above many short rows would take quadratic memory.
func pipeTableAt(source string, at int, line string) *dialectNode {
	if !strings.Contains(line, "|") {
		return nil
	}
	block := sdk.Block{Kind: sdk.BlockTable, Range: wholeLines(source, at, at)}
	rule, end := lineAfter(source, block.End)
	if strings.Trim(rule, "|:- \t") != "" || !strings.Contains(rule, "|") || !strings.Contains(rule, "-") {
		return nil
	}
	block.HeaderEnd = end
	for {
		block.End = end
		var row string
		row, end = lineAfter(source, end)
		isHeading := strings.HasPrefix(row, "#") && strings.HasPrefix(strings.TrimLeft(row, "#"), " ")
		if !strings.Contains(row, "|") || isHeading || isFence(row) {
			return newDialectNode(pipeTable, block)
		}
	}
}

// lineAfter returns the line after the one that ends at an offset, without indentation or quote markers, and its end.
func lineAfter(source string, previousEnd int) (line string, end int) {
	start := min(previousEnd+1, len(source))
	end = lineEnd(source, start)
	return strings.TrimLeft(source[start:end], "> \t"), end
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// javaScript reads MDX's imports and exports, or a template string in JSX, which is how components are handed code.
func (state *parseState) javaScript(source string, at int, line string, mayBeModule bool) *dialectNode {
	last := -1
	before, after, hasTemplate := strings.Cut(line, "{`")
	switch {
	case mayBeModule && (strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "export ")):
		last = at + state.moduleLength(source[at:])
	case hasTemplate && !strings.Contains(before, "`") && !strings.Contains(after, "`"):
		last = state.marks.index(source, "`}", at+len(line))
	}
	if last < 0 {
		return nil
	}
	return newDialectNode(embeddedCode, sdk.Block{Kind: sdk.BlockCode, Range: wholeLines(source, at, last)})
}

// moduleLength measures JavaScript up to the first blank line or heading that is outside all brackets and template
// strings. If those never close, it measures up to the first blank line.
func (state *parseState) moduleLength(code string) int {
	depth := 0
	inTemplate := false
	for i := 0; i < len(code) && !state.hasUnclosedModule; i++ {
		c := code[i]
		switch {
		case c == '`':
			inTemplate = !inTemplate
		case inTemplate:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == '\n' && depth <= 0:
			next, _ := lineAfter(code, i)
			if next == "" || next[0] == '#' {
				return i
			}
		}
	}
	if depth > 0 || inTemplate {
		state.hasUnclosedModule = true
	}
	module, _, _ := strings.Cut(code, "\n\n")
	if state.hasUnclosedModule {
		return len(module)
	}
	return len(code)
}

// missingMarks holds the closing marks, such as "-->", that the rest of a text lacks while it is read from start to
// end. Remembering them keeps a file full of unclosed openings from taking quadratic time.
type missingMarks map[string]bool

// index returns the offset of the first mark at or after an offset, or -1.
func (missing missingMarks) index(source, mark string, from int) int {
	if missing[mark] {
		return -1
	}
	n := strings.Index(source[from:], mark)
	if n >= 0 {
		return from + n
	}

	missing[mark] = true
	return -1
}
