// Package title decides whether a document has a title of its own.
//
// A wrong title is worse than none. It is searched and embedded with every chunk,
// whereas the host shows a document that has none under its file's name.
package title

import (
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/sdk"
)

// FromProperty returns the title in a file's properties, or "" if a program or a template put it there.
func FromProperty(title string) string {
	title = strings.TrimSpace(title)
	lower := strings.ToLower(title)
	program, _, hasFile := strings.Cut(lower, " - ")
	isPrinted := hasFile && slices.Contains(printingPrograms, program)
	if isPrinted || IsPlaceholder(title) || slices.Contains(defaultTitles, withoutNumber(lower)) {
		return ""
	}
	return title
}

// IsFileName reports whether a title is the name of the file that a document was converted from.
func IsFileName(title string) bool {
	dot := strings.LastIndexByte(title, '.')
	return dot >= 0 && slices.Contains(sourceExtensions, strings.ToLower(strings.TrimSpace(title[dot+1:])))
}

// IsPlaceholder reports whether a title says nothing wherever it stands, as "Untitled" and "Slide 1" do.
func IsPlaceholder(title string) bool {
	lower := strings.ToLower(strings.TrimSpace(title))
	name := withoutNumber(lower)
	isTemplate := strings.HasPrefix(lower, "{{") && strings.HasSuffix(lower, "}}") || strings.HasPrefix(lower, "<%")
	return isTemplate || slices.Contains(untitled, name) || name != lower && slices.Contains(numberedParts, name)
}

// IsSection reports whether a heading is one that many documents have, as "Log" and "1. Introduction" are.
func IsSection(heading string) bool {
	name := strings.TrimFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.Contains(sectionNames, name)
}

// FromHeadings returns the heading that names a whole text, or "". That is its first heading of level 1,
// or else the one that opens it, unless that heading is one section among several.
func FromHeadings(text string, blocks []sdk.Block) string {
	for i, b := range blocks {
		if b.Level == 1 {
			return asTitle(b, blocks[i+1:])
		}
	}
	return FromOpeningHeading(text, blocks)
}

// FromOpeningHeading is like [FromHeadings], but only a heading that opens the text can be its title.
func FromOpeningHeading(text string, blocks []sdk.Block) string {
	if len(blocks) == 0 || blocks[0].Kind != sdk.BlockHeading || strings.TrimSpace(text[:blocks[0].Start]) != "" {
		return ""
	}
	return asTitle(blocks[0], blocks[1:])
}

// asTitle returns a heading's words if it names the whole document, and "" if it names only a section.
func asTitle(heading sdk.Block, following []sdk.Block) string {
	// A peer is a later heading of the same level or a higher one.
	var hasPeer, hasSectionAsPeer bool
	for _, b := range following {
		if b.Kind == sdk.BlockHeading && b.Level <= heading.Level {
			hasPeer = true
			hasSectionAsPeer = hasSectionAsPeer || IsSection(b.Title)
		}
	}
	var isTitle bool
	switch {
	case IsPlaceholder(heading.Title):
	case heading.Level > 1:
		isTitle = !hasPeer && !IsSection(heading.Title)
	case hasPeer:
		// Many a README has "# Install" and "# Usage" at the level of its title.
		isTitle = hasSectionAsPeer && !IsSection(heading.Title)
	default:
		isTitle = true
	}
	if !isTitle {
		return ""
	}
	return heading.Title
}

func withoutNumber(s string) string { return strings.TrimRight(s, "0123456789 -_") }
