package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// sourceLine is a line without its end and its trailing space.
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

func spanning(kind sdk.BlockKind, lines []sourceLine) sdk.Block {
	return sdk.Block{Kind: kind, Range: sdk.Range{Start: lines[0].Start, End: lines[len(lines)-1].End}}
}

func titled(level int, title string, lines []sourceLine) sdk.Block {
	b := spanning(sdk.BlockHeading, lines)
	b.Level, b.Title = level, truncate(oneLine(strings.ReplaceAll(title, "`", "")), 500)
	return b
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
		title, rule := lines[i].text, lines[i+1].text
		if strings.HasSuffix(title, "::") && !strings.HasPrefix(title, "..") || strings.HasPrefix(title, ".. code") {
			end := i
			for j := i + 1; j < len(lines) && (lines[j].text == "" || indentOf(lines[j].text) > indentOf(title)); j++ {
				if lines[j].text != "" {
					end = j
				}
			}
			if end > i {
				blocks, i = append(blocks, spanning(sdk.BlockCode, lines[i+1:end+1])), end
			}
			continue
		}
		if title == "" || isAdornment(title) || !isAdornment(rule) || len(rule) < min(4, utf8.RuneCountInString(title)) {
			continue
		}
		first, style := i, rule[:1]
		if i > 0 && lines[i-1].text == rule && (len(blocks) == 0 || blocks[len(blocks)-1].End <= lines[i-1].Start) {
			first, style = i-1, rule[:2]
		} else if indentOf(title) > 0 {
			continue
		}
		if !slices.Contains(styles, style) {
			styles = append(styles, style)
		}
		blocks = append(blocks, titled(slices.Index(styles, style)+1, title, lines[first:i+2]))
		i++
	}
	return blocks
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
	table = spanning(sdk.BlockTable, lines[:height])
	if headerEnd < table.End {
		table.HeaderEnd = headerEnd
	}
	return table, height
}

func indentOf(s string) int { return len(s) - len(strings.TrimLeft(s, " \t")) }

// asciiDoc finds sections, listings and tables.
func asciiDoc(text string) (blocks []sdk.Block) {
	lines := splitLines(text)
	for i := 0; i < len(lines); i++ {
		s := lines[i].text
		marks, title, _ := strings.Cut(s, " ")
		kind := sdk.BlockCode
		if strings.HasPrefix(s, "|===") {
			kind = sdk.BlockTable
		}
		switch {
		case title != "" && marks != "" && len(marks) <= 6 && strings.Trim(marks, "=") == "":
			blocks = append(blocks, titled(len(marks), strings.TrimRight(title, "= "), lines[i:i+1]))
		case kind == sdk.BlockTable || len(s) >= 4 && isAdornment(s) && strings.ContainsAny(s[:1], "-./+"):
			// As in AsciiDoc itself, a block that is never closed runs to the end.
			end := len(lines) - 1
			if n := slices.IndexFunc(lines[i+1:], func(l sourceLine) bool { return l.text == s }); n >= 0 {
				end = i + 1 + n
			}
			block := spanning(kind, lines[i:end+1])
			// A table's first line is its header if an empty one follows, or if the attributes above say so.
			isDeclared := i > 0 && strings.HasPrefix(lines[i-1].text, "[") && strings.Contains(lines[i-1].text, "header")
			if kind == sdk.BlockTable && i+2 < end && (lines[i+2].text == "" || isDeclared) {
				block.HeaderEnd = lines[i+1].End
			}
			blocks = append(blocks, block)
			i = end
		}
	}
	return blocks
}

// A log has at most freeEntries blocks, and one more for each bytesPerEntry. So 200 MB stay within maxBlocks.
const (
	freeEntries   = 200_000
	bytesPerEntry = 256
)

// logEntries keeps an entry together with the lines that follow it, such as a
// stack trace. An entry starts with a line that has a time near its start.
func logEntries(text string) (blocks []sdk.Block) {
	entry, at := sdk.Block{Kind: sdk.BlockRecord}, 0
	for line := range strings.Lines(text) {
		// Entries are joined where they would use up the blocks too soon. That depends only on what came before,
		// so a log that grows keeps its earlier blocks.
		hasRoom := len(blocks) < freeEntries+at/bytesPerEntry
		if hasRoom && hasTime(line[:min(len(line), 64)]) && indentOf(line) == 0 {
			if entry.End > entry.Start {
				blocks = append(blocks, entry)
			}
			entry.Start = at
		}
		if !isBlank(line) {
			entry.End = at + len(strings.TrimRight(line, "\n"))
		}
		at += len(line)
	}
	if len(blocks) > 0 {
		blocks = append(blocks, entry)
	}
	return blocks
}

func hasTime(s string) bool {
	digit := func(i int) bool { return s[i] >= '0' && s[i] <= '9' }
	for i := 1; i+4 < len(s); i++ {
		if s[i] == ':' && s[i+3] == ':' && digit(i-1) && digit(i+1) && digit(i+2) && digit(i+4) {
			return true
		}
	}
	return false
}
