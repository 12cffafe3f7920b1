package equation

import (
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/plugins/internal/inline"
)

// This file has the layouts that MathML and OMML share.

const largeOperators = "∑∏∐∫∬∭∮∯∰⋃⋂⋀⋁⨁⨂"

func divide(numerator, denominator term) term {
	above := strings.TrimSpace(numerator.text)
	if isSum(above) {
		above = "(" + above + ")"
	}
	return term{above + "/" + group(denominator), fraction}
}

func stacked(above, below term) term { return term{above.text + "; " + below.text, stack} }

func root(radicand, degree term) term {
	operand := group(radicand)
	switch strings.TrimSpace(degree.text) {
	case "", "2":
		return term{"√" + operand, radical}
	case "3":
		return term{"∛" + operand, radical}
	case "4":
		return term{"∜" + operand, radical}
	}
	return term{operand + "^(1/" + group(degree) + ")", scripted}
}

// scripts writes indices, exponents and limits. Either may be empty.
func scripts(base, below, above term) term {
	text := strings.TrimSpace(base.text)
	isPower := above.text != "" && strings.ContainsAny(outsideBrackets(text), "^⁰¹²³⁴⁵⁶⁷⁸⁹")
	isCompound := base.shape == radical || isPower || isSum(text)
	if isCompound && base.shape != word && utf8.RuneCountInString(text) > 1 {
		text = "(" + text + ")"
	}
	marks := script(below, inline.Subscript, "_") + script(above, inline.Superscript, "^")
	switch {
	case base.shape == word:
		return term{text + marks, word}
	case strings.ContainsAny(marks, "_^"):
		return term{text + marks, scripted}
	}
	return term{text: text + marks}
}

// prescripts writes indices that stand before their base, as in ²³⁵U.
func prescripts(base, below, above term) term {
	return row(scripts(term{}, below, above), base)
}

func script(t term, shift func(string) string, sign string) string {
	text := strings.TrimSpace(t.text)
	switch {
	case sign == "^" && text == "∘":
		return "°"
	case strings.Trim(text, "'′″‴°") == "":
		return text
	}
	shifted := shift(text)
	if shifted != text && shifted != "™" {
		return shifted
	}
	// The text came back unshifted, as a sign or the "th" of an ordinal does. In an equation it is an operand, and so
	// still needs its "^" or "_".
	return sign + group(t)
}

// accents has the characters that files use for each accent, the combining one first.
var accents = []struct{ name, marks string }{
	{"hat", "\u0302^ˆ"},
	{"bar", "\u0304\u0305¯‾ˉ―_"},
	{"tilde", "\u0303~˜∼"},
	{"dot", "\u0307˙."},
	{"ddot", "\u0308¨"},
	{"dddot", "\u20db"},
	{"vec", "\u20d7\u20d1→⇀"},
	{"check", "\u030cˇ"},
	{"breve", "\u0306˘"},
	{"acute", "\u0301´"},
	{"grave", "\u0300`"},
}

// over writes what stands above a base: an accent as x̂ or vec(AB), and anything else as a limit.
func over(base, mark term) term {
	if isBrace(mark.text) {
		return braced(base)
	}
	for _, accent := range accents {
		if utf8.RuneCountInString(mark.text) != 1 || !strings.Contains(accent.marks, mark.text) {
			continue
		}
		if utf8.RuneCountInString(base.text) == 1 {
			return term{text: base.text + string(first(accent.marks))}
		}
		return call(accent.name, base)
	}
	return scripts(base, term{}, mark)
}

func under(base, mark term) term {
	switch {
	case isBrace(mark.text):
		return braced(base)
	case utf8.RuneCountInString(mark.text) == 1 && strings.ContainsAny(mark.text, "_¯‾―\u0332"):
		return call("underline", base)
	}
	return scripts(base, mark, term{})
}

func isBrace(text string) bool {
	return text != "" && strings.Trim(text, "⏞⏟︷︸⏜⏝⎴⎵") == ""
}

func braced(base term) term { return term{text: group(base)} }

func call(name string, argument term) term { return term{name + "(" + argument.text + ")", word} }

// apply writes a function with its argument: sin x, but sin(2x).
func apply(name, argument term) term {
	name.shape = word
	return term{row(name, term{text: group(argument)}).text, word}
}

// matrix writes commas between cells and semicolons between rows. Cells that only line up the two sides of an
// equation are joined.
func matrix(rows [][]term) term {
	if len(rows) == 1 && len(rows[0]) == 1 {
		return rows[0][0]
	}
	var lines []string
	for _, cells := range rows {
		var line strings.Builder
		for _, cell := range cells {
			text := strings.TrimSpace(cell.text)
			end := last(line.String())
			switch {
			case text == "" || strings.ContainsRune(relations+" ", end) || strings.ContainsRune(relations, first(text)):
			case end == ',':
				line.WriteByte(' ')
			default:
				line.WriteString(", ")
			}
			line.WriteString(text)
		}
		if line.Len() > 0 {
			lines = append(lines, line.String())
		}
	}
	return term{strings.Join(lines, "; "), table}
}

// fenced puts terms between brackets, either of which may be missing.
func fenced(open, separator, closing string, terms []term) term {
	parts := []term{{text: open}}
	for i, t := range terms {
		if i > 0 {
			parts = append(parts, term{text: separator})
		}
		parts = append(parts, t)
	}
	// A list of cases has no closing brace on the page, but on a line its end must show.
	if open == "{" && closing == "" {
		closing = "}"
	}
	return row(append(parts, term{text: closing})...)
}
