package text

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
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
	marks    markFinder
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
		parser.NewListItemParser(),
		parser.NewATXHeadingParser(),
		fenceParser{parser.NewFencedCodeBlockParser()},
		depthLimited{parser.NewBlockquoteParser()},
		depthLimited{indentedParser{}},
		dialectParser{},
		parser.NewParagraphParser(),
	}
	options := []parser.Option{
		parser.WithDefaultParsers(false),
		parser.WithParagraphTransformers(util.Prioritized(parser.LinkReferenceParagraphTransformer, 0)),
	}
	for priority, p := range inOrder {
		options = append(options, parser.WithBlockParsers(util.Prioritized(p, priority)))
	}
	return parser.New(options...)
})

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
func (pieceEndParser) Trigger() []byte {
	all := make([]byte, 256)
	for i := range all {
		all[i] = byte(i)
	}
	return all
}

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
	if len(context.OpenedBlocks()) >= maxOpenBlocks {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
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
