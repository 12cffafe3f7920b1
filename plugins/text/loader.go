// Package text is the stock loader for plain text, Markdown and MDX.
//
// A document's text is the file's own, markup included, so that a hit can be
// quoted and its lines cited. Markdown is only scanned for its structure.
package text

import (
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/sdk"
)

var (
	markdownFiles = []string{"*.md", "*.markdown", "*.mdx", "*.mdown", "*.mkd", "*.mkdn", "*.mdwn", "*.mdc", "*.qmd", "*.rmd"}
	plainFiles    = []string{
		"*.txt", "*.text",
		"README", "LICENSE", "LICENCE", "LICENSE-MIT", "LICENSE-APACHE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE",
		"PATENTS", "AUTHORS", "CONTRIBUTORS", "CONTRIBUTING", "MAINTAINERS", "CREDITS", "THANKS",
		"CHANGELOG", "CHANGES", "HISTORY", "NEWS", "NOTES", "INSTALL", "FAQ",
	}
)

// Loader returns the "text" loader. A file that it is given and whose name is
// not a Markdown one is read as plain text.
func Loader() sdk.Loader {
	return sdk.Loader{
		Info: sdk.Info{
			Name:        "text",
			Version:     "1",
			Description: "Plain text, Markdown and MDX, in UTF-8 or UTF-16.",
		},
		Match: slices.Concat(markdownFiles, plainFiles),
		Load:  load,
	}
}

func load(_ sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	text, err := decode.Text(file.Data)
	if err != nil || isBlank(text) {
		return nil, err
	}
	doc := sdk.Document{ContentType: "text", Text: text, Marks: []sdk.Mark{{Line: 1}}}
	if ext := strings.ToLower(path.Ext(file.Name)); slices.Contains(markdownFiles, "*"+ext) {
		readMarkdown(&doc, ext == ".mdx")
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
