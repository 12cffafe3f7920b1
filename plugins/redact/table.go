package redact

import (
	"strings"

	"github.com/anole/anole/sdk"
)

// A cell is the text between two bars of a table's line, without the space around it.
type cell struct {
	sdk.Range
	text string
}

// findInTables returns the cells that lie below or beside the name of a secret. The loaders write the tables of
// pages and Office files as Markdown does, where no colon follows a name.
func findInTables(text string) (found []sdk.Range) {
	var above, header []cell
	start := 0
	for line := range strings.Lines(text) {
		row := cellsOf(line, start)
		start += len(line)
		switch {
		case row == nil:
			header = nil
		case header == nil && strings.Trim(line, "|-: \t\r\n") == "":
			header = above
		default:
			found = append(found, secretCells(row, header)...)
		}
		above = row
	}
	return found
}

// secretCells looks at one row. Its header is nil if the row may be the header itself.
func secretCells(row, header []cell) (found []sdk.Range) {
	for i, c := range row {
		isBelowName := i < len(header) && isSecretOf(header[i].text, c.text)
		// In a header, what follows a name is most likely that of the next column.
		mayBeValue := header != nil || strings.ContainsAny(c.text, "0123456789")
		isBesideName := i == 1 && mayBeValue && isSecretOf(row[0].text, c.text)
		if isBelowName || isBesideName {
			found = append(found, c.Range)
		}
	}
	return found
}

// isSecretOf reports whether a name is that of a secret, and a value is one and not a description of it.
func isSecretOf(name, value string) bool {
	value = strings.Trim(value, "`")
	if len(value) < shortestCell || strings.ContainsAny(value, " \t") {
		return false
	}
	return endsInOneOf(name, passwordNames) && isLiteral(value) || endsInOneOf(name, tokenNames) && isRandom(value)
}

// shortestCell keeps a cell such as "yes" or "n/a" from passing for a password.
const shortestCell = 4

func endsInOneOf(name, endings string) bool {
	name = strings.ToLower(strings.TrimRight(name, "*`:"))
	for ending := range strings.SplitSeq(endings, "|") {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	return false
}

// cellsOf returns the cells of a line that lies at an offset, or nil if it is no row of a table.
func cellsOf(line string, offset int) (cells []cell) {
	if !strings.HasPrefix(strings.TrimLeft(line, " \t"), "|") {
		return nil
	}
	start := strings.IndexByte(line, '|') + 1
	for at := start; at <= len(line); at++ {
		if at < len(line) && (line[at] != '|' || line[at-1] == '\\') {
			continue
		}
		text := strings.TrimSpace(line[start:at])
		first := offset + start + strings.Index(line[start:at], text)
		cells = append(cells, cell{sdk.Range{Start: first, End: first + len(text)}, text})
		start = at + 1
	}
	return cells
}
