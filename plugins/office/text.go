package office

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/equation"
	"github.com/anole/anole/plugins/internal/inline"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/symbol"
)

// textFormat is what a run's formatting does to its meaning.
type textFormat struct {
	inline.Style
	font   string
	hidden bool
	// isBold is set only in sheets, where a bold cell is likely to name a row or a column.
	isBold bool
}

// textBuilder gathers the text of a paragraph, a cell or a note.
type textBuilder struct {
	text inline.Builder
	// inWord says that the text ends in a letter or a digit, and needsSpace that a word may not follow without a space.
	inWord, needsSpace bool
}

func (b *textBuilder) write(text string, style inline.Style) {
	if text == "" {
		return
	}
	if b.needsSpace && chars.InWord(chars.First(text)) && style.Position == inline.Baseline {
		b.text.Write(" ", inline.Style{})
	}
	b.text.Write(text, style)
	b.inWord = chars.InWord(chars.Last(text))
	b.needsSpace = false
}

func (b *textBuilder) plain(text string) { b.write(text, inline.Style{}) }

// writeSeparated writes an equation or a form's value so that it joins no word: 2 before 1/2 must not read as 21/2.
func (b *textBuilder) writeSeparated(text string) {
	if text == "" {
		return
	}
	if b.inWord {
		b.plain(" ")
	}
	b.plain(text)
	b.needsSpace = true
}

func (b *textBuilder) String() string { return b.text.String() }

// writeRun adds text as a reader sees it.
func (f file) writeRun(out *textBuilder, text string, format textFormat) {
	if format.hidden {
		return
	}
	seen, complete := symbol.Text(format.font, text)
	if !complete {
		f.warnOfSymbols(format.font)
	}
	out.write(seen, format.Style)
}

// writeEquation adds an <m:oMath> or an <m:oMathPara>.
func (f file) writeEquation(out *textBuilder, n *markup.Node) {
	text := equation.OMML(n)
	if strings.ContainsRune(text, symbol.Unknown) {
		f.warnOfSymbols(n.Find("sym").Attr("font"))
	}
	out.writeSeparated(text)
}

// bullet returns the marker of a list's item. Only a tick, a cross or a box carries meaning, so any other bullet
// becomes a dash.
func bullet(font, character string) string {
	sign, _ := symbol.Text(font, character)
	if utf8.RuneCountInString(sign) == 1 && strings.ContainsAny(sign, "✓✔✗✘☑☒") {
		return "- " + sign
	}
	return "-"
}

func checkBox(isTicked bool) string {
	if isTicked {
		return "☒"
	}
	return "☐"
}

// stockPrompts are those that Word and LibreOffice put into a new field.
var stockPrompts = []string{
	"Click or tap here to enter text", "Click here to enter text", "Click or tap to enter a date",
	"Click here to enter a date", "Choose an item", "Choose a date",
}

func isStockPrompt(text string) bool {
	return slices.Contains(stockPrompts, strings.TrimSuffix(strings.TrimSpace(text), "."))
}

// unfilled returns the text that stands for an empty field of a form. It includes a prompt that the author wrote, as
// that may be the field's only label.
func unfilled(prompt string) string {
	prompt = strings.Trim(compose.Squeeze(prompt), "[]<>")
	if prompt == "" || isStockPrompt(prompt) {
		return "[not filled in]"
	}
	return "[not filled in: " + prompt + "]"
}

// shiftedBy returns the position of text that is raised by a given amount, in any unit.
func shiftedBy(shift float64) inline.Position {
	switch {
	case shift > 0:
		return inline.Raised
	case shift < 0:
		return inline.Lowered
	}
	return inline.Baseline
}
