package text

import (
	"bytes"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/anole/anole/plugins/internal/chars"
)

const (
	// codeIndent is the number of columns by which CommonMark indents code.
	codeIndent = 4
	// maxOpenBlocks bounds the nesting of lists and quotes, because goldmark visits every open block for each line.
	maxOpenBlocks = 64
	// A piece ends at the first top-level block after pieceBytes, or else at any line after maxPieceBytes.
	pieceBytes    = 32 << 10
	maxPieceBytes = 64 << 10
)

// A parseState is what our block parsers know about the page that they are reading. They find it under stateKey.
type parseState struct {
	isMDX bool
	// pieceEnd is the offset at which the parser stopped.
	pieceEnd int
	marks    missingMarks
	// hasUnclosedModule is set once a search for the end of some JavaScript has run to the end of the text.
	hasUnclosedModule bool
}

var stateKey = parser.NewContextKey()

func stateOf(context parser.Context) *parseState { return context.Get(stateKey).(*parseState) }

// blockParser is goldmark with the block parsers of CommonMark, of which two are replaced. An HTML block would
// hide the headings inside a <div> or JSX, so dialectParser takes its place. An indented code block would hide what is
// in an admonition, so indentedParser does.
var blockParser = sync.OnceValue(func() parser.Parser {
	inOrder := []parser.BlockParser{
		pieceEndParser{},
		parser.NewSetextHeadingParser(),
		parser.NewThematicBreakParser(),
		depthLimited{parser.NewListParser()},
		plainItemSkipper{parser.NewListItemParser()},
		parser.NewATXHeadingParser(),
		fenceParser{parser.NewFencedCodeBlockParser()},
		depthLimited{parser.NewBlockquoteParser()},
		depthLimited{indentedParser{}},
		dialectParser{},
		parser.NewParagraphParser(),
	}
	options := []parser.Option{
		parser.WithDefaultParsers(false),
		parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](definitionFinder{}, 0)),
		parser.WithInlineParsers(util.Prioritized[parser.InlineParser](inlineSkipper{}, 0)),
	}
	for priority, p := range inOrder {
		options = append(options, parser.WithBlockParsers(util.Prioritized(p, priority)))
	}
	return parser.New(options...)
})

// definitionFinder looks for link definitions, such as "[plan]: plan.md", only in a paragraph that could have one.
// Goldmark's own transformer allocates a reader for every paragraph, and each item of a list is a paragraph.
type definitionFinder struct{}

func (definitionFinder) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	r := sourceRange(paragraph, 0)
	if bytes.Contains(reader.Source()[r.Start:r.End], []byte("]:")) {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, context)
	}
}

// inlineSkipper passes over the words of every paragraph and heading, which the first pass does not need. Without it,
// goldmark would look at each of their bytes and make a node for each line.
type inlineSkipper struct{}

func (inlineSkipper) Trigger() []byte { return everyByte() }

func (inlineSkipper) Parse(block ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	for range block.(ast.BlockNode).Source() {
		reader.AdvanceLine()
	}
	return parser.Nil
}

func everyByte() []byte {
	all := make([]byte, 256)
	for i := range all {
		all[i] = byte(i)
	}
	return all
}

// baseParser has the methods that our block parsers share. It describes a block that may start at any line, and that
// its Open method reads whole.
type baseParser struct{}

func (baseParser) Trigger() []byte                                             { return nil }
func (baseParser) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (baseParser) Close(ast.Node, text.Reader, parser.Context)                 {}
func (baseParser) CanInterruptParagraph() bool                                 { return true }
func (baseParser) CanAcceptIndentedLine() bool                                 { return true }

// A containerNode is a node of ours that has nothing but its kind and its children.
type containerNode struct {
	ast.BaseBlock
	kind ast.NodeKind
}

var (
	kindIndented = ast.NewNodeKind("Indented")
	kindRest     = ast.NewNodeKind("Rest")
)

func newContainer(kind ast.NodeKind) *containerNode {
	node := &containerNode{kind: kind}
	node.Init(node)
	return node
}

func (n *containerNode) Kind() ast.NodeKind        { return n.kind }
func (n *containerNode) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// skipTo moves the reader to the end of a later line, after which goldmark goes on with the next.
func skipTo(reader text.Reader, lineEnd int) {
	number, _ := reader.Position()
	reader.SetPosition(number, text.NewSegment(lineEnd, min(lineEnd+1, len(reader.Source()))))
}

func isInParagraph(context parser.Context) bool {
	return ast.IsParagraph(context.LastOpenedBlock().Node)
}

// pieceEndParser ends a piece by passing over the rest of the source. Goldmark calls it only where a block may start,
// so a piece never ends inside code or a table.
type pieceEndParser struct{ baseParser }

// Trigger lists every byte, since a parser without triggers would be tried after those that have some.
func (pieceEndParser) Trigger() []byte { return everyByte() }

func (pieceEndParser) Open(_ ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	_, position := reader.Position()
	if position.Start < pieceBytes {
		return nil, parser.NoChildren
	}
	source := reader.Source()
	start := bytes.LastIndexByte(source[:position.Start], '\n') + 1
	isTopLevel := len(context.OpenedBlocks()) == 0
	if !isTopLevel && start < maxPieceBytes || start == 0 {
		return nil, parser.NoChildren
	}
	stateOf(context).pieceEnd = start
	skipTo(reader, len(source))
	return newContainer(kindRest), parser.NoChildren
}

// depthLimited keeps a container from opening beyond maxOpenBlocks.
type depthLimited struct{ parser.BlockParser }

func (p depthLimited) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	// Directly under a list, goldmark asks the list parser too, which opens nothing but resets its state.
	if parent.Kind() != ast.KindList && len(context.OpenedBlocks()) >= maxOpenBlocks {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

// plainItemSkipper passes over a run of list items that are only words, since they add nothing to the page and goldmark
// would make two nodes for each. It goes from one unindented item to a later one. Such an item closes all that was open
// within the list, so the lines between the two cannot change how the rest is read.
type plainItemSkipper struct{ parser.BlockParser }

func (p plainItemSkipper) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if parent.Kind() == ast.KindList && reader.LineOffset() == 0 && context.BlockIndent() == 0 {
		_, position := reader.Position()
		for range linesToSkip(util.BytesToReadOnlyString(reader.Source()), position.Start) {
			reader.AdvanceLine()
		}
	}
	return p.BlockParser.Open(parent, reader, context)
}

// linesToSkip looks at the run of plain items from an offset on. It counts the lines before the last of those that have
// the first one's bullet, without indentation.
func linesToSkip(source string, start int) (count int) {
	at := start
	lines := 0
	for line := range strings.Lines(source[start:]) {
		if at >= maxPieceBytes || !isPlainItem(line) {
			break
		}
		if line[0] == source[start] {
			count = lines
		}
		at += len(line)
		lines++
	}
	return count
}

// isPlainItem is true of a line such as "- milk". A letter after the bullet rules out any other block, and the line has
// none of the characters that a link, a tag, a comment, a table or JSX needs.
func isPlainItem(line string) bool {
	item := line[runOf(line, ' '):]
	if len(item) < len("- a") || strings.IndexByte("-*+", item[0]) < 0 || item[1] != ' ' {
		return false
	}
	first := chars.First(item[2:])
	return unicode.IsLetter(first) && !strings.ContainsAny(item, "[<#%|{")
}

// fenceParser makes a code block remember only the last line that it was given. That is its closing fence, if it has
// one, which goldmark does not record.
type fenceParser struct{ parser.BlockParser }

func (p fenceParser) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	_, line := reader.Position()
	state := p.BlockParser.Continue(node, reader, context)
	if code, ok := node.(*ast.CodeBlock); ok {
		code.Value.Truncate(0)
		code.Value.AppendSegment(line)
	}
	return state
}

// indentedParser reads indented lines as a container of Markdown, which is what they are under "!!! note" and in JSX.
type indentedParser struct{ baseParser }

func (indentedParser) Open(_ ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if context.BlockIndent() < codeIndent || util.IsBlank(line) {
		return nil, parser.NoChildren
	}
	content := util.BytesToReadOnlyString(line[context.BlockOffset():])
	mayEndParagraph := stateOf(context).isMDX || isFence(content) || content[0] == '|'
	if isInParagraph(context) && !mayEndParagraph {
		return nil, parser.NoChildren
	}
	skipIndent(reader)
	return newContainer(kindIndented), parser.HasChildren
}

func (indentedParser) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if util.IsBlank(line) || skipIndent(reader) {
		return parser.Continue | parser.HasChildren
	}
	return parser.Close
}

// skipIndent takes one level of indentation from the current line, and reports whether there was one.
func skipIndent(reader text.Reader) bool {
	line, _ := reader.PeekLine()
	length, padding := util.IndentPosition(line, reader.LineOffset(), codeIndent)
	if length < 0 {
		return false
	}
	reader.AdvanceAndSetPadding(length, padding)
	return true
}
