// Package table is the stock loader for CSV and TSV files. It writes each row as a line such as
// "item: glue | price: 3", which can be understood without the header.
//
// It is also the loader to copy. A new stock loader takes three steps:
//
//  1. Make a package under plugins with a function like [Loader], which says what the loader is called and which files
//     it reads. The fields are explained in sdk/loader.go.
//  2. Write a function like load, which turns one file's bytes into documents. Test it with package loadtest, as
//     table_test.go does.
//  3. List the loader in plugins/stock/internal/formats/formats.go, and run go generate ./plugins/stock to rebuild the
//     Wasm module that anole embeds.
//
// A loader that lives outside this repository has the same two functions, but cannot import the helpers under
// plugins/internal. Start it with "anole plugin new".
package table

import (
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/sniff"
	"github.com/anole/anole/sdk"
)

// Loader returns the "table" loader.
func Loader() sdk.Loader {
	return sdk.Loader{
		Info: sdk.Info{
			Name: "table",
			// Raise the version whenever the output changes, so that databases read their files again.
			Version:     "2",
			Description: "CSV and TSV, with each value beside its column's name.",
			Settings:    []sdk.Setting{separatorSetting, decode.Setting},
		},
		Match: []string{"*.csv", "*.tsv", "*.psv", "*.tab"},
		Load:  load,
	}
}

var separatorSetting = sdk.Setting{
	Name:        "separator",
	Type:        sdk.String,
	Description: "The character between values, if it should not be guessed.",
}

// load returns one document, or none for an empty file. Its errors have a code, and tell the user what to do.
func load(settings sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	decoded, err := decode.File(settings, file.Data, "")
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(decoded.Text) == "" {
		return nil, nil
	}
	if sniff.IsHTML(file.Data) {
		return nil, decode.Mistaken(file.Data, "a table", "")
	}

	table, err := findTable(decoded.Text, settings.String(separatorSetting.Name))
	if err != nil {
		return nil, err
	}

	// A Writer builds the text, and keeps track of the line and the row that each part of it is cited by.
	w := &compose.Writer{Document: sdk.Document{ContentType: "csv", Warnings: decoded.Warnings}}
	fits := table.write(w)
	if !fits {
		return []sdk.Document{table.asTyped(decoded.Warnings)}, nil
	}
	return w.Finish("the table has no values")
}

// A table is the part of a file that holds rows.
type table struct {
	text      string
	separator string
	// linesBefore counts the lines of the file above the text.
	linesBefore int
}

// findTable takes the separator from the file's own hint, or else from the setting, or else guesses it.
func findTable(text, separator string) (table, error) {
	t := table{separator: separator}
	t.text, t.linesBefore = withoutFence(text)

	// Excel reads a first line such as "sep=;" as a hint, and does not show it.
	const hint = "sep="
	first, rest, _ := strings.Cut(t.text, "\n")
	if len(first) == len(hint)+1 && strings.EqualFold(first[:len(hint)], hint) && isSeparator(first[len(hint):]) {
		t.text = rest
		t.separator = first[len(hint):]
		t.linesBefore++
	}

	if t.separator == "" {
		t.separator = guessSeparator(t.text)
	}
	if !isSeparator(t.separator) {
		message := "the separator must be one character, and not a quote or a line end"
		return table{}, &sdk.Error{Code: sdk.InvalidSettings, Message: message}
	}
	return t, nil
}

// write adds the rows to a document. It gives up and returns false if the columns' names make the text too large.
func (t table) write(w *compose.Writer) (fits bool) {
	w.Grow(2 * len(t.text))
	sheet := grid.NewSheet(w)
	bytesRead := 0
	lineEndsInCells := 0 // A spreadsheet does not count these as rows.

	for line, fields := range records(t.text, t.separator) {
		row := grid.Row{Cells: make([]grid.Cell, 0, len(fields))}
		row.Mark = sdk.Mark{Line: t.linesBefore + line, Row: line - lineEndsInCells}
		for column, field := range fields {
			row.Add(column, column, field)
			bytesRead += len(field) + 1
			// Counting is slow as Wasm, and a field that went into its cell unchanged has no line end.
			if len(row.Cells) == 0 || row.Cells[len(row.Cells)-1].Text != field {
				lineEndsInCells += strings.Count(field, "\n")
			}
		}
		sheet.Write(row)
		if w.Outgrows(bytesRead) {
			return false
		}
	}
	sheet.Close()
	return !w.Outgrows(bytesRead)
}

// asTyped returns a document of the table's own lines. The host repeats its header with each hit.
func (t table) asTyped(warnings []string) sdk.Document {
	const warning = "its rows were indexed as typed, " +
		"because with the column's name beside each value it would be too large"
	rows := strings.TrimLeft(t.text, "\n")
	blankLines := len(t.text) - len(rows)
	header, _, _ := strings.Cut(rows, "\n")
	return sdk.Document{
		ContentType: "csv",
		Text:        rows,
		Blocks:      []sdk.Block{{Kind: sdk.BlockTable, Range: sdk.Range{End: len(rows)}, HeaderEnd: len(header)}},
		Marks:       []sdk.Mark{{Line: 1 + t.linesBefore + blankLines}},
		Warnings:    append(warnings, warning),
	}
}

// withoutFence removes the Markdown code fence that surrounds a table which was copied from a chat.
func withoutFence(text string) (inside string, linesBefore int) {
	opening, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	language := strings.TrimLeft(opening, "`~")
	fence := opening[:len(opening)-len(language)]
	if len(fence) < 3 || strings.ContainsAny(language, ",;|\t") {
		return text, 0
	}
	before, _, _ := strings.Cut(text, opening)
	return strings.TrimSuffix(rest, fence), strings.Count(before, "\n") + 1
}
