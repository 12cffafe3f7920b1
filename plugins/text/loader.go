// Package text is the stock loader for plain text, logs and light markup.
//
// A document's text is the file's own, markup included, so that a hit can be
// quoted and its lines cited. Markdown is only scanned for its structure.
package text

import (
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/sniff"
	"github.com/anole/anole/sdk"
)

var (
	markdownFiles = []string{"*.md", "*.markdown", "*.mdx", "*.mdown", "*.mkd", "*.mkdn", "*.mdwn", "*.mdc", "*.qmd", "*.rmd"}
	plainFiles    = []string{
		"*.txt", "*.text", "*.rst", "*.adoc", "*.asciidoc", "*.log",
		"README", "LICENSE", "LICENCE", "LICENSE-MIT", "LICENSE-APACHE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE",
		"PATENTS", "AUTHORS", "CONTRIBUTORS", "CONTRIBUTING", "MAINTAINERS", "CREDITS", "THANKS",
		"CHANGELOG", "CHANGES", "HISTORY", "NEWS", "NOTES", "INSTALL", "FAQ",
	}
	// scanners find the structure of the formats besides Markdown.
	scanners = map[string]func(string) []sdk.Block{".rst": restructuredText, ".adoc": asciiDoc, ".asciidoc": asciiDoc, ".log": logEntries}
)

// Loader returns the "text" loader. A file that it is given and whose name is
// not that of a markup or a log is read as plain text.
func Loader() sdk.Loader {
	return sdk.Loader{
		Info: sdk.Info{
			Name:        "text",
			Version:     "2",
			Description: "Plain text, Markdown, MDX, reStructuredText, AsciiDoc and logs.",
		},
		Match: slices.Concat(markdownFiles, plainFiles),
		Load:  load,
	}
}

func load(_ sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	doc, err := decode.Document(file.Data, "")
	if err != nil || isBlank(doc.Text) {
		return nil, err
	}
	switch ext := strings.ToLower(path.Ext(file.Name)); {
	case slices.Contains(markdownFiles, "*"+ext):
		readMarkdown(&doc, ext == ".mdx")
	case scanners[ext] != nil:
		doc.Blocks = scanners[ext](doc.Text)
		doc.Blocks, doc.Title = doc.Blocks[:min(len(doc.Blocks), maxBlocks)], topHeading(doc.Text, doc.Blocks, 0)
	case ext == ".txt" && sniff.IsHTML(file.Data):
		return nil, &sdk.Error{Code: sdk.Unsupported, LooksLike: ".html", Message: "the file is a web page; give it its true extension"}
	}
	return []sdk.Document{doc}, nil
}

func readMarkdown(doc *sdk.Document, mdx bool) {
	start := takeFrontMatter(doc)
	s := scan(doc.Text, start, mdx)
	doc.Blocks = append(doc.Blocks, s.blocks...)
	links, all := s.definitions.collectLinks(doc.Text, s.linked)
	doc.Links = links
	if s.overflowed {
		doc.Warnings = append(doc.Warnings, tooManyBlocks)
	}
	if !all {
		doc.Warnings = append(doc.Warnings, tooManyLinks)
	}
	if doc.Title == "" {
		doc.Title = topHeading(doc.Text[start:], s.blocks, start)
	}
}

// topHeading returns the first heading of level 1, or else the heading that
// opens the body. A lower heading further down names only its own section.
func topHeading(body string, blocks []sdk.Block, start int) string {
	for _, b := range blocks {
		if b.Level == 1 {
			return b.Title
		}
	}
	if len(blocks) > 0 && isBlank(body[:blocks[0].Start-start]) {
		return blocks[0].Title
	}
	return ""
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
