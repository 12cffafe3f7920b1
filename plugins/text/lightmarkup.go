package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// This file finds the blocks of reStructuredText and AsciiDoc.

// A sourceLine is a line without its line end and its trailing space.
type sourceLine struct {
	sdk.Range
	text string
}

func splitLines(text string) (lines []sourceLine) {
	at := 0
	for raw := range strings.Lines(text) {
		trimmed := strings.TrimRight(raw, " \t\n")
		lines = append(lines, sourceLine{sdk.Range{Start: at, End: at + len(trimmed)}, trimmed})
		at += len(raw)
	}
	return lines
}

func blockOf(kind sdk.BlockKind, lines []sourceLine) sdk.Block {
	return sdk.Block{Kind: kind, Range: sdk.Range{Start: lines[0].Start, End: lines[len(lines)-1].End}}
}

func headingOf(level int, title string, lines []sourceLine) sdk.Block {
	heading := blockOf(sdk.BlockHeading, lines)
	heading.Level = level
	heading.Title = oneLine(strings.ReplaceAll(title, "`", ""))
	return heading
}

// isAdornment reports whether a line is one mark of punctuation, repeated.
func isAdornment(s string) bool {
	return len(s) >= 2 && strings.ContainsAny(s[:1], "=-~^\"'`#*+._:/<>") && strings.Trim(s, s[:1]) == ""
}

// restructuredText finds sections, tables and literal blocks. A style of underline gets
// its level from the order in which the file first uses it.
func restructuredText(text string) (blocks []sdk.Block) {
	lines := splitLines(text)
	var styles []string
	for i := 0; i+1 < len(lines); i++ {
		table, height := restructuredTable(lines[i:])
		if height > 0 {
			blocks = append(blocks, table)
			i += height - 1
			continue
		}

		title := lines[i].text
		if introducesCode(title) {
			code := indentedUnder(lines[i:])
			if len(code) > 0 {
				blocks = append(blocks, blockOf(sdk.BlockCode, code))
			}
			i += len(code)
			continue
		}

		rule := lines[i+1].text
		if !isUnderline(rule, title) {
			continue
		}
		isAboveFree := i > 0 && (len(blocks) == 0 || blocks[len(blocks)-1].End <= lines[i-1].Start)
		hasOverline := isAboveFree && lines[i-1].text == rule
		if !hasOverline && indentOf(title) > 0 {
			continue
		}
		first := i
		style := rule[:1]
		if hasOverline {
			first = i - 1
			style = rule[:2] // The same mark with an overline is another style.
		}
		if !slices.Contains(styles, style) {
			styles = append(styles, style)
		}
		blocks = append(blocks, headingOf(slices.Index(styles, style)+1, title, lines[first:i+2]))
		i++
	}
	return blocks
}

// introducesCode is true of "For example::" and ".. code:: go", but not of another directive such as ".. note::".
func introducesCode(line string) bool {
	return strings.HasSuffix(line, "::") && !strings.HasPrefix(line, "..") || strings.HasPrefix(line, ".. code")
}

// indentedUnder returns the lines after the first that are indented further than it, without blank ones at the end.
func indentedUnder(lines []sourceLine) []sourceLine {
	last := 0
	for i := 1; i < len(lines); i++ {
		if lines[i].text == "" {
			continue
		}
		if indentOf(lines[i].text) <= indentOf(lines[0].text) {
			break
		}
		last = i
	}
	return lines[1 : last+1]
}

// isUnderline reports whether a rule makes a heading of the line above. Like docutils, it forgives one that is too
// short if it has four characters.
func isUnderline(rule, title string) bool {
	return title != "" && !isAdornment(title) && isAdornment(rule) && len(rule) >= min(4, utf8.RuneCountInString(title))
}

// restructuredTable returns the table that the lines start with, and its number of lines, or else zero.
// A grid table is ruled with +---+, and a simple one with "=== ===". In both, a rule of "=" ends the header.
func restructuredTable(lines []sourceLine) (table sdk.Block, height int) {
	top := strings.TrimSpace(lines[0].text)
	isGrid := strings.HasPrefix(top, "+--") && strings.Trim(top, "+-") == ""
	isSimple := strings.Contains(top, "= ") && strings.Trim(top, "= ") == ""
	if !isGrid && !isSimple {
		return sdk.Block{}, 0
	}
	headerEnd := 0
	for height = 1; height < len(lines) && lines[height].text != ""; height++ {
		rule := lines[height]
		if headerEnd == 0 && strings.Contains(rule.text, "=") && strings.Trim(rule.text, "+= ") == "" {
			headerEnd = rule.End
		}
	}
	table = blockOf(sdk.BlockTable, lines[:height])
	if headerEnd < table.End {
		table.HeaderEnd = headerEnd
	}
	return table, height
}

// asciiDoc finds sections, listings and tables.
func asciiDoc(text string) (blocks []sdk.Block) {
	lines := splitLines(text)
	for i := 0; i < len(lines); i++ {
		line := lines[i].text
		marks, title, _ := strings.Cut(line, " ")
		isHeading := title != "" && marks != "" && len(marks) <= 6 && strings.Trim(marks, "=") == ""
		isListing := len(line) >= 4 && isAdornment(line) && strings.ContainsAny(line[:1], "-./+")
		switch {
		case isHeading:
			blocks = append(blocks, headingOf(len(marks), strings.TrimRight(title, "= "), lines[i:i+1]))
		case isListing:
			listing := delimited(lines[i:])
			blocks = append(blocks, blockOf(sdk.BlockCode, listing))
			i += len(listing) - 1
		case strings.HasPrefix(line, "|==="):
			rows := delimited(lines[i:])
			table := blockOf(sdk.BlockTable, rows)
			// A table's first row is its header if an empty line follows, or if the attributes above say so.
			above := lines[max(i-1, 0)].text
			isDeclared := strings.HasPrefix(above, "[") && strings.Contains(above, "header")
			if len(rows) > 3 && (rows[2].text == "" || isDeclared) {
				table.HeaderEnd = rows[1].End
			}
			blocks = append(blocks, table)
			i += len(rows) - 1
		}
	}
	return blocks
}

// delimited returns the lines up to and including the one that repeats the first. As in AsciiDoc itself, a block that
// is never closed runs to the end.
func delimited(lines []sourceLine) []sourceLine {
	for i := 1; i < len(lines); i++ {
		if lines[i].text == lines[0].text {
			return lines[:i+1]
		}
	}
	return lines
}
