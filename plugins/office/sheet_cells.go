package office

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/anole/anole/plugins/internal/inline"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/symbol"
	"github.com/anole/anole/plugins/office/internal/numfmt"
)

// cellFont is what a font does to the meaning of a cell's text.
type cellFont struct {
	inline.Style
	// symbols is the name of a symbol font, and empty for any other.
	symbols string
}

func cellFontOf(properties *markup.Node) (font cellFont) {
	for _, property := range properties.Children() {
		value := property.Attr("val")
		switch {
		case property.Name == "strike":
			font.Struck = value != "0" && value != "false"
		case property.Name == "vertAlign" && value == "superscript":
			font.Position = inline.Raised
		case property.Name == "vertAlign" && value == "subscript":
			font.Position = inline.Lowered
		case (property.Name == "name" || property.Name == "rFont") && symbol.IsFont(value):
			font.symbols = value
		}
	}
	return font
}

// cellText is a string of a workbook. Most are plain, and a few have runs in fonts of their own.
type cellText struct {
	plain string
	runs  []cellRun
}

type cellRun struct {
	text string
	// font is nil if the run has that of its cell.
	font *cellFont
}

// readText reads the string at whose element the scanner stands, without the readings that Japanese text carries.
func (w *workbook) readText(s *markup.Scanner) (text cellText) {
	depth := s.Depth()
	for s.NextStart(depth) {
		switch string(s.Name()) {
		case "t":
			w.buffer = s.AppendContent(w.buffer[:0])
			text.plain = unescapeCell(string(w.buffer))
		case "r":
			text.runs = append(text.runs, cellRunOf(s.Node()))
		default:
			s.Skip()
		}
	}
	return text
}

func cellRunOf(n *markup.Node) cellRun {
	run := cellRun{text: unescapeCell(n.Child("t").Content())}
	if n.Child("rPr") != nil {
		run.font = new(cellFontOf(n.Child("rPr")))
	}
	return run
}

// show returns a string as it looks in a cell that has a font.
func (w *workbook) show(text cellText, font cellFont) string {
	if text.runs == nil && font == (cellFont{}) {
		return text.plain
	}
	var shown inline.Builder
	for _, run := range append([]cellRun{{text: text.plain}}, text.runs...) {
		if run.font == nil {
			run.font = &font
		}
		seen, isComplete := symbol.Text(run.font.symbols, run.text)
		if !isComplete {
			w.Warn("some signs of a symbol font are not known, and were written as %c", symbol.Unknown)
		}
		shown.Write(seen, run.font.Style)
	}
	return shown.String()
}

// styleOf returns the style of the cell at which the scanner stands.
func (w *workbook) styleOf(s *markup.Scanner) cellStyle {
	index, _ := strconv.Atoi(string(s.Attr("s")))
	if index < 0 || index >= len(w.styles) {
		return cellStyle{}
	}
	return w.styles[index]
}

// readCell returns the text that the cell at the scanner's position shows. It also counts a formula without a result.
func (w *workbook) readCell(s *markup.Scanner, style cellStyle) string {
	kind := string(s.Attr("t"))
	var text cellText
	awaitsResult := false
	depth := s.Depth()
	for s.NextStart(depth) {
		switch string(s.Name()) {
		case "is":
			text = w.readText(s)
		case "f":
			awaitsResult = kind != "str"
		case "v":
			w.buffer = s.AppendContent(w.buffer[:0])
			text = w.valueOf(kind, string(w.buffer), style.format)
			awaitsResult = awaitsResult && len(w.buffer) == 0
		}
	}
	if awaitsResult {
		w.uncomputed++
	}
	return w.show(text, style.font)
}

// valueOf reads a cell's saved value by its kind: "s" is a shared string, "b" a boolean, "d" a date, "str" a formula's
// text, "e" an error, and anything else a number. The format is nil for a cell without a style.
func (w *workbook) valueOf(kind, value string, format *numfmt.Format) cellText {
	switch kind {
	case "s":
		index, err := strconv.Atoi(value)
		if err != nil || index < 0 || index >= len(w.strings) {
			return cellText{}
		}
		return w.strings[index]
	case "b":
		truth, _ := strconv.ParseBool(value)
		return cellText{plain: strings.ToUpper(strconv.FormatBool(truth))}
	case "d":
		date := strings.TrimSuffix(strings.TrimSuffix(value, "Z"), "T00:00:00")
		return cellText{plain: strings.Replace(date, "T", " ", 1)}
	case "str", "e":
		return cellText{plain: unescapeCell(value)}
	}
	x, err := strconv.ParseFloat(value, 64)
	switch {
	case err != nil:
		return cellText{plain: strings.Clone(value)}
	case format == nil:
		return cellText{plain: numfmt.General(x)}
	}
	return cellText{plain: format.Show(x)}
}

// unescapeCell resolves codes such as _x000D_, by which Excel writes characters that XML cannot hold.
func unescapeCell(text string) string {
	const length = len("_x000D_")
	if !strings.Contains(text, "_x") {
		return text
	}
	// A character beyond the first 65,536 takes two codes, so the text is put together as UTF-16.
	var units []uint16
	for text != "" {
		if len(text) >= length && strings.HasPrefix(text, "_x") && text[length-1] == '_' {
			unit, err := strconv.ParseUint(text[2:length-1], 16, 16)
			if err == nil {
				units = append(units, uint16(unit))
				text = text[length:]
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(text)
		units = utf16.AppendRune(units, r)
		text = text[size:]
	}
	return string(utf16.Decode(units))
}
