// Package text is the stock loader for plain text, logs and light markup.
//
// A document's text is the file's own, markup included, so that a hit can be quoted and its lines cited. The markup is
// parsed only to find headings, code, tables, links and tags.
//
// Begin with load in loader.go, which hands each format to its own file. For a smaller loader to copy, see package
// table.
package text

import (
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/blobs"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/sniff"
	"github.com/anole/anole/plugins/internal/title"
	"github.com/anole/anole/sdk"
)

// maxBlocks bounds memory on a file of nothing but headings. It is a variable so that a test can reach it quickly.
var maxBlocks = 1_000_000

const tooManyBlocks = "only the first 1,000,000 headings, code blocks and tables were recognised, " +
	"and the rest were indexed as prose without a heading; split the file"

var (
	markdownFiles = []string{
		"*.md", "*.markdown", "*.mdx", "*.mdown", "*.mkd", "*.mkdn", "*.mdwn", "*.mdc", "*.qmd", "*.rmd",
	}
	otherFiles = []string{
		"*.txt", "*.text", "*.rst", "*.adoc", "*.asciidoc", "*.log",
		"README", "LICENSE", "LICENCE", "LICENSE-MIT", "LICENSE-APACHE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE",
		"PATENTS", "AUTHORS", "CONTRIBUTORS", "CONTRIBUTING", "MAINTAINERS", "CREDITS", "THANKS",
		"CHANGELOG", "CHANGES", "HISTORY", "NEWS", "NOTES", "INSTALL", "FAQ",
	}
	// scanners find the blocks of the formats besides Markdown.
	scanners = map[string]func(text string) []sdk.Block{
		".rst":      restructuredText,
		".adoc":     asciiDoc,
		".asciidoc": asciiDoc,
		".log":      logEntries,
	}
)

// Loader returns the "text" loader. It reads a file as plain text unless the name is that of a markup or a log.
func Loader() sdk.Loader {
	return sdk.Loader{
		Info: sdk.Info{
			Name:        "text",
			Version:     "5",
			Description: "Plain text, Markdown, MDX, reStructuredText, AsciiDoc and logs.",
			Settings:    []sdk.Setting{decode.Setting},
		},
		Match: slices.Concat(markdownFiles, otherFiles),
		Load:  load,
	}
}

func load(settings sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	doc, err := decode.File(settings, file.Data, "")
	if err != nil {
		return nil, err
	}
	doc.Text = blobs.ShortenDataURLs(withoutDrawing(doc.Text))
	if isBlank(doc.Text) {
		return nil, nil
	}

	extension := strings.ToLower(path.Ext(file.Name))
	scan, hasScanner := scanners[extension]
	switch {
	case slices.Contains(markdownFiles, "*"+extension):
		readMarkdown(&doc, extension == ".mdx")
	case hasScanner:
		addBlocks(&doc, scan(doc.Text))
		doc.Title = title.FromHeadings(doc.Text, doc.Blocks)
	case extension == ".txt" && sniff.IsHTML(file.Data):
		message := "the file is a web page; give it its true extension"
		return nil, &sdk.Error{Code: sdk.Unsupported, LooksLike: ".html", Message: message}
	}
	return []sdk.Document{doc}, nil
}

// addBlocks adds up to maxBlocks to a document. If there are more, a heading without a title closes the open sections
// at that point, so that later hits do not carry the last heading that was recognised.
func addBlocks(doc *sdk.Document, blocks []sdk.Block) {
	doc.Blocks = append(doc.Blocks, blocks[:min(len(blocks), maxBlocks)]...)
	if len(blocks) <= maxBlocks {
		return
	}
	at := blocks[maxBlocks].Start
	doc.Blocks = append(doc.Blocks, sdk.Block{Kind: sdk.BlockHeading, Range: sdk.Range{Start: at, End: at}, Level: 1})
	doc.Warnings = append(doc.Warnings, tooManyBlocks)
}
