// Package table is the stock loader for CSV and TSV files.
package table

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/grid"
	"github.com/anole/anole/plugins/internal/sniff"
	"github.com/anole/anole/sdk"
)

// Loader returns the "table" loader.
func Loader() sdk.Loader {
	return sdk.Loader{
		Info: sdk.Info{Name: "table", Version: "2", Description: "CSV and TSV, with each value beside its column's name.", Settings: []sdk.Setting{
			{Name: "separator", Type: sdk.String, Description: "The character between values, if it should not be guessed."},
		}},
		Match: []string{"*.csv", "*.tsv", "*.psv", "*.tab"},
		Load:  load,
	}
}

func load(settings sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	doc, err := decode.Document(file.Data, "")
	if err != nil || strings.TrimSpace(doc.Text) == "" {
		return nil, err
	} else if sniff.IsHTML(file.Data) {
		return nil, decode.Mistaken(file.Data, "a table", "")
	}
	text, skipped := withoutFence(doc.Text)
	separator := settings.String("separator")
	// Excel reads this line, and does not show it.
	if first, rest, _ := strings.Cut(text, "\n"); len(first) == 5 && strings.EqualFold(first[:4], "sep=") && isSeparator(first[4:]) {
		text = rest
		separator = first[4:]
		skipped++
	}
	if separator == "" {
		separator = guess(text)
	} else if !isSeparator(separator) {
		return nil, sdk.Errorf(sdk.InvalidSettings, "the separator must be one character, and not a quote or a line end")
	}
	w := &compose.Writer{Document: sdk.Document{ContentType: "csv", Warnings: doc.Warnings}}
	w.Grow(2 * len(text))
	sheet := grid.NewSheet(w)
	folded := 0 // line ends inside cells, which a spreadsheet does not count as rows
	bytesRead := 0
	eachRecord(text, separator, func(line int, fields []string) bool {
		row := grid.Row{Mark: sdk.Mark{Line: line + skipped, Row: line - folded}, Cells: make([]grid.Cell, 0, len(fields))}
		for column, field := range fields {
			row.Add(column, column, field)
			bytesRead += len(field) + 1
			// A field that went into its cell unchanged has no line end.
			if len(row.Cells) == 0 || row.Cells[len(row.Cells)-1].Text != field {
				folded += strings.Count(field, "\n")
			}
		}
		sheet.Write(row)
		return !w.Outgrows(bytesRead)
	})
	sheet.Close()
	if w.Outgrows(bytesRead) {
		return asTyped(text, skipped, doc.Warnings), nil
	}
	return w.Finish("the table has no values")
}

// asTyped keeps a table's own lines, which start after some of the file's. The host repeats the first with each hit.
func asTyped(text string, linesBefore int, warnings []string) []sdk.Document {
	rows := strings.TrimLeft(text, "\n")
	header, _, _ := strings.Cut(rows, "\n")
	return []sdk.Document{{
		ContentType: "csv",
		Text:        rows,
		Blocks:      []sdk.Block{{Kind: sdk.BlockTable, Range: sdk.Range{End: len(rows)}, HeaderEnd: len(header)}},
		Marks:       []sdk.Mark{{Line: 1 + linesBefore + len(text) - len(rows)}},
		Warnings: append(warnings,
			"its rows were indexed as typed, because with the column's name beside each value it would be too large"),
	}}
}

// withoutFence returns what is inside a Markdown code fence, as a table that was copied from a chat has
// around it, and the number of lines before that.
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

func isSeparator(s string) bool {
	return utf8.RuneCountInString(s) == 1 && !strings.ContainsAny(s, "\"\r\n\x00\ufffd")
}

// eachRecord gives each record with the number of its first line. A line whose quotes
// make no sense is read by itself, so that it does not swallow those after it.
func eachRecord(text, separator string, take func(line int, fields []string) bool) {
	if len(separator) == 1 && !strings.Contains(text, `"`) {
		eachPlainRecord(text, separator[0], take)
		return
	}
	// Spaces matter to the reader only before a quote, and looking for them costs calls for every field.
	trims := strings.TrimSpace(separator) != "" && (strings.Contains(text, ` "`) || strings.Contains(text, "\t\""))
	for before := 0; text != ""; {
		r := reader(text, separator, trims)
		for {
			at := int(r.InputOffset())
			fields, err := r.Read()
			if errors.Is(err, io.EOF) {
				return
			} else if err == nil {
				if line, _ := r.FieldPos(0); !take(before+line, fields) {
					return
				}
				continue
			}
			rest := strings.TrimLeft(text[at:], "\n")
			before += strings.Count(text[:len(text)-len(rest)], "\n") + 1
			var line string
			line, text, _ = strings.Cut(rest, "\n")
			r = reader(line, separator, trims)
			r.LazyQuotes = true
			if fields, _ = r.Read(); !take(before, fields) {
				return
			}
			break
		}
	}
}

// eachPlainRecord is [eachRecord] for a text without quotes. It copies nothing, which as Wasm is much faster.
func eachPlainRecord(text string, separator byte, take func(line int, fields []string) bool) {
	var fields []string
	line, start := 1, 0
	for i := 0; i <= len(text); i++ {
		endsLine := i == len(text) || text[i] == '\n'
		if !endsLine && text[i] != separator {
			continue
		}
		fields = append(fields, text[start:i])
		start = i + 1
		if !endsLine {
			continue
		}
		isEmpty := len(fields) == 1 && fields[0] == ""
		if !isEmpty && !take(line, fields) {
			return
		}
		fields = fields[:0]
		line++
	}
}

func reader(text, separator string, trims bool) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, _ = utf8.DecodeRuneInString(separator)
	r.FieldsPerRecord, r.ReuseRecord = -1, true
	r.TrimLeadingSpace = trims
	return r
}

// guess takes the separator that cuts the most records into the same number of
// fields. The comma comes last, because it is also in numbers and sentences.
func guess(text string) string {
	best, most := ",", 0.0
	for _, separator := range []string{"\t", ";", "|", "\x1f", ",", "^", "~", ":"} {
		widths, records := map[int]int{}, 0
		eachRecord(text[:min(len(text), 64<<10)], separator, func(_ int, fields []string) bool {
			widths[len(fields)]++
			records++
			return records < 100
		})
		for width, count := range widths {
			score := float64(count) + 0.5 - 1/float64(width)
			if rare := strings.ContainsAny(separator, "^~:"); width > 1 && score > most && (!rare || most == 0 && count == records && records > 1) {
				best, most = separator, score
			}
		}
	}
	return best
}
