package text

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"github.com/anole/anole/plugins/internal/title"
	"github.com/anole/anole/sdk"
)

// Dashes under a paragraph of more than this many lines were meant as a horizontal rule, whatever CommonMark says.
const maxUnderlinedLines = 2

// readMarkdown fills in a document's metadata, blocks, title and links.
//
// It parses in two passes. The first finds the blocks and the definitions of reference links. The second reads inline
// markup, which needs those definitions, and only where there may be a heading's title, a link or a tag.
func readMarkdown(doc *sdk.Document, isMDX bool) {
	start := takeFrontMatter(doc)
	page := parsePage(withPlainSpaces(doc.Text), start, isMDX)

	blocks := page.titledBlocks()
	addBlocks(doc, blocks)
	if doc.Title == "" {
		// Front matter that stayed in the text must not keep a heading from counting as the first thing on the page.
		doc.Title = title.FromHeadings(strings.Repeat(" ", start)+doc.Text[start:], blocks)
	}

	doc.Links = page.links(leaves(nil, doc.Metadata))
	if len(doc.Links) > maxLinks {
		doc.Links = doc.Links[:maxLinks]
		doc.Warnings = append(doc.Warnings, tooManyLinks)
	}

	tags := page.tags()
	if len(tags) > maxTags {
		tags = tags[:maxTags]
		doc.Warnings = append(doc.Warnings, tooManyTags)
	}
	if doc.Metadata == nil && len(tags) > 0 {
		doc.Metadata = map[string]any{}
	}
	mergeTags(doc.Metadata, tags)
	normalizeAliases(doc.Metadata)
}

// withPlainSpaces replaces invisible characters that would hide a heading from the parser. Joining files leaves byte
// order marks at the starts of lines, and typing leaves no-break and ideographic spaces after a "#". Each replacement
// is as long in bytes as the original, so offsets in the result are those of the text.
func withPlainSpaces(text string) string {
	text = strings.ReplaceAll(text, "\n\uFEFF", "\n   ")
	text = strings.ReplaceAll(text, "#\u00A0", "#  ")
	return strings.ReplaceAll(text, "#\u3000", "#   ")
}

// A page is the result of the first pass over a Markdown text. Each of its lists stops growing at about maxBlocks.
type page struct {
	text  string
	isMDX bool

	// The Title of each heading is still its Markdown source.
	blocks []sdk.Block
	// These are the paragraphs, headings and table rows that the second pass must read.
	mayHaveLinks []sdk.Range
	mayHaveTags  []sdk.Range

	// definitions holds the targets of reference links, since "[x]" is a link only if x is defined.
	definitions     parser.Context
	definitionCount int
}

// parsePage parses the text from an offset on. It does so in pieces, because a syntax tree can take a hundred times
// the memory of its source, and because goldmark takes quadratic time over a long run of link definitions.
func parsePage(text string, start int, isMDX bool) *page {
	p := &page{text: text, isMDX: isMDX, definitions: parser.NewContext()}
	state := &parseState{isMDX: isMDX, marks: missingMarks{}}
	for start < len(text) {
		source := text[start:]
		state.pieceEnd = len(source)
		context := parser.NewContext()
		context.Set(stateKey, state)
		tree := blockParser().ParseStringSource(source, parser.WithContext(context))
		p.visit(tree, start)
		p.addDefinitions(context.LinkDefinitions())
		start += state.pieceEnd
	}
	return p
}

// visit records a node and all below it. The offsets in the tree count from base.
func (p *page) visit(node ast.Node, base int) {
	switch n := node.(type) {
	case *ast.Heading:
		p.addHeading(n, base)
	case *ast.Paragraph:
		p.addParagraph(n, base)
	case *ast.CodeBlock:
		last := n.Pos()
		for _, line := range n.Value.Segments() {
			last = line.Start
		}
		p.addBlock(sdk.Block{Kind: sdk.BlockCode, Range: wholeLines(p.text, base+n.Pos(), base+last)})
	case *ast.LinkReferenceDefinition:
		// To CommonMark, a short footnote such as "[^1]: [source](a.md)" is a definition.
		if strings.HasPrefix(p.text[base+n.Pos():], "[^") {
			p.addProse(wholeLines(p.text, base+n.Pos(), base+n.Pos()))
		}
	case *dialectNode:
		p.addDialectBlock(n, base)
	default:
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			p.visit(child, base)
		}
	}
}

func (p *page) addHeading(heading *ast.Heading, base int) {
	if len(heading.Source()) == 0 {
		return
	}
	words := sourceRange(heading, base)
	p.addProse(words)

	lines := wholeLines(p.text, words.Start, words.End)
	source := p.text[words.Start:words.End]
	if heading.HeadingKind == ast.HeadingKindSetext {
		underline := wholeLines(p.text, lines.End+1, lines.End+1)
		isBullet := strings.TrimSpace(p.text[underline.Start:underline.End]) == "-"
		if isBullet || len(heading.Source()) > maxUnderlinedLines || strings.HasPrefix(source, "<") {
			return
		}
		lines.End = underline.End
	}
	if p.startsSection(base + heading.Pos()) {
		p.addBlock(sdk.Block{Kind: sdk.BlockHeading, Range: lines, Level: heading.Level, Title: source})
	}
}

// startsSection reports whether the heading at an offset is one of the page's own, rather than quoted, in a list item
// or in indented code. MDX has no indented code, and its authors indent headings within JSX.
func (p *page) startsSection(at int) bool {
	before := p.text[lineStart(p.text, at):at]
	width, _ := util.IndentWidth([]byte(before), 0)
	return isBlank(before) && (width < codeIndent || p.isMDX)
}

func (p *page) addParagraph(paragraph *ast.Paragraph, base int) {
	r := sourceRange(paragraph, base)
	p.addLinkSource(r)
	if paragraph.Parent().Kind() != kindIndented || p.isMDX {
		p.addTagSource(r)
		return
	}
	// The indented lines may be code, in which "#include" is no tag. Any lines that follow them are prose.
	for _, line := range paragraph.Source() {
		at := base + line.Start
		if at == lineStart(p.text, at) {
			p.addTagSource(sdk.Range{Start: at, End: r.End})
			return
		}
	}
}

func (p *page) addDialectBlock(node *dialectNode, base int) {
	block := node.block
	block.Start += base
	block.End += base
	if block.HeaderEnd > 0 {
		block.HeaderEnd += base
	}

	switch node.syntax {
	case comment:
		return // A comment is chunked as prose.
	case htmlHeading:
		p.addProse(block.Range)
		if !p.startsSection(base + node.Pos()) {
			return
		}
	case htmlTable:
		p.addLinkSource(block.Range)
	case pipeTable:
		at := block.Start
		for row := range strings.Lines(p.text[block.Start:block.End]) {
			p.addProse(sdk.Range{Start: at, End: at + len(row)})
			at += len(row)
		}
	}
	p.addBlock(block)
}

// addBlock keeps one block more than the limit, so that addBlocks can tell where the limit was passed.
func (p *page) addBlock(block sdk.Block) {
	if len(p.blocks) <= maxBlocks {
		p.blocks = append(p.blocks, block)
	}
}

func (p *page) addProse(r sdk.Range) {
	p.addLinkSource(r)
	p.addTagSource(r)
}

func (p *page) addLinkSource(r sdk.Range) {
	source := p.text[r.Start:r.End]
	if len(p.mayHaveLinks) < maxBlocks && (strings.Contains(source, "[") || strings.Contains(source, "<")) {
		p.mayHaveLinks = append(p.mayHaveLinks, r)
	}
}

func (p *page) addTagSource(r sdk.Range) {
	if len(p.mayHaveTags) < maxBlocks && mayAffectTags(p.text[r.Start:r.End]) {
		p.mayHaveTags = append(p.mayHaveTags, r)
	}
}

func (p *page) addDefinitions(definitions []parser.LinkDefinition) {
	for _, definition := range definitions {
		isFootnote := strings.HasPrefix(string(definition.Label()), "^")
		if !isFootnote && p.definitionCount < maxBlocks {
			// The original refers to offsets in its own piece, so the second pass needs a copy.
			p.definitions.AddLinkDefinition(parser.NewLinkDefinition(definition.Label(), definition.Destination(), nil))
			p.definitionCount++
		}
	}
}

// titledBlocks turns the source of each heading into its title, and leaves out the headings that have no words.
func (p *page) titledBlocks() []sdk.Block {
	isCutShort := len(p.blocks) > maxBlocks
	blocks := p.blocks[:0]
	for _, block := range p.blocks {
		block.Title = p.headingTitle(block.Title)
		// In a list that was cut short every block stays, since its length is what shows that.
		if block.Kind != sdk.BlockHeading || block.Title != "" || isCutShort {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// sourceRange returns the range of a paragraph's or a heading's words.
func sourceRange(node ast.BlockNode, base int) sdk.Range {
	lines := node.Source()
	return sdk.Range{Start: base + lines[0].Start, End: base + lines[len(lines)-1].Stop}
}
