// Package equation writes an equation on one line, as people type one: 3/8, (a+b)/(2c), x², √(x+1).
// It reads MathML, and Office's OMML. Brackets are added only where the layout grouped what a line cannot.
package equation

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/anole/anole/plugins/internal/chars"
)

// A shape says how a term must be kept apart from its neighbours.
type shape int

const (
	plain    shape = iota
	fraction       // 1/2 before x needs brackets.
	radical        // √2 before x needs brackets too, but nothing before it does.
	scripted       // x_i before y needs a space.
	word           // sin, or ∑ with its limits, needs a space on both sides.
	table          // The rows of a matrix need brackets, unless they have some.
	stack          // One term above another is a binomial coefficient if it is in round brackets.
)

// A term is a part of an equation, already written as text.
type term struct {
	text  string
	shape shape
}

const (
	openers = "([{⟨⌊⌈⟦"
	closers = ")]}⟩⌋⌉⟧"
	// relations and operators bind no more tightly than a division does.
	relations = "=≠≈≡≅∼≃∝<>≤≥≪≫→←↔⇒⇐⇔∈∉⊂⊃⊆⊇≔"
	operators = relations + "+-−±∓×·⋅∙*∗∪∩∧∨,;: "
)

// row joins terms that stand side by side.
func row(terms ...term) term {
	var visible []term
	for _, t := range terms {
		if t.text != "" {
			visible = append(visible, t)
		}
	}
	if len(visible) == 1 {
		return visible[0]
	}
	var out strings.Builder
	var previous term
	for i, t := range visible {
		after := ' '
		if i+1 < len(visible) {
			after = first(visible[i+1].text)
		}
		t = fit(t, last(previous.text), after)
		if i > 0 && needsSpace(previous, t) {
			out.WriteByte(' ')
		}
		out.WriteString(t.text)
		previous = t
	}
	// Whatever follows the row touches its last term, so the row needs a space after it if that term does.
	if previous.shape == scripted || previous.shape == word || previous.shape == radical {
		return term{out.String(), scripted}
	}
	return term{text: out.String()}
}

// fit puts a term in brackets if the characters before and after it would otherwise change its meaning. For example,
// the fraction 1/2 before x becomes (1/2)x.
func fit(t term, before, after rune) term {
	freeBefore := strings.ContainsRune(operators+openers+"|", before)
	freeAfter := strings.ContainsRune(operators+closers+"|.", after)
	isMixedNumber := unicode.IsDigit(before) && strings.Trim(t.text, "0123456789") == "/"
	switch {
	case t.shape == fraction && freeAfter && (freeBefore || isMixedNumber):
		return t
	case t.shape == fraction, t.shape == radical && !freeAfter && after != '/' && last(t.text) != ')':
		return term{text: "(" + t.text + ")"}
	case t.shape == stack && before == '(' && after == ')':
		return term{text: strings.Replace(t.text, "; ", " choose ", 1)}
	case (t.shape == table || t.shape == stack) && !strings.ContainsRune(openers+"|‖", before):
		return term{text: "[" + t.text + "]"}
	}
	return t
}

func needsSpace(left, right term) bool {
	end := last(left.text)
	start := first(right.text)
	switch {
	case end == ' ' || start == ' ':
		return false
	case right.shape == fraction:
		return unicode.IsDigit(end)
	case right.shape == word && (isAlphanumeric(end) || end == ')'):
		return true
	case left.shape == word && start == '(':
		return strings.ContainsAny(left.text, "_^")
	case left.shape == word || left.shape == scripted:
		return !strings.ContainsRune(operators+closers+"(/|.!", start)
	}
	return false
}

// group brackets a term, unless it is a single operand.
func group(t term) string {
	text := strings.TrimSpace(t.text)
	if isOperand(text) {
		return text
	}
	return "(" + text + ")"
}

// isOperand is true of a number, a letter, a word or a bracket, with any figures and accents that it carries.
func isOperand(text string) bool {
	text = strings.TrimRightFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.No, unicode.Mn) || r == '′' || r == '!'
	})
	base, index, _ := strings.Cut(text, "_")
	if utf8.RuneCountInString(index) == 1 {
		text = base
	}
	// These signs belong to the letter after them, and so does the d of dx.
	text = strings.TrimLeft(text, "√∛∜∂Δ")
	if len(text) == 2 && text[0] == 'd' && unicode.IsLetter(last(text)) {
		return true
	}
	length := utf8.RuneCountInString(text)
	// Up to three letters are more often a product, such as nRT, than a word.
	isWord := length > 3 && unicode.IsLetter(first(text)) &&
		strings.TrimFunc(text[utf8.RuneLen(first(text)):], unicode.IsLower) == ""
	return length <= 1 || isWord || strings.Trim(text, "0123456789.") == "" || isBracketed(text)
}

// isBracketed is true of (a+b), but not of (a)+(b).
func isBracketed(text string) bool {
	if first(text) == '|' && last(text) == '|' {
		return strings.Count(text, "|") == 2
	}
	outside := outsideBrackets(text)
	return utf8.RuneCountInString(outside) == 1 && strings.Contains(openers, outside)
}

// outsideBrackets returns text with each outermost bracket reduced to its opening character.
func outsideBrackets(text string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		isOutside := depth == 0
		if strings.ContainsRune(openers, r) {
			depth++
		} else if depth > 0 && strings.ContainsRune(closers, r) {
			depth--
		}
		if isOutside {
			return r
		}
		return -1
	}, text)
}

// isSum is true of text with an operator outside its brackets, other than a leading sign.
func isSum(text string) bool {
	outside := outsideBrackets(strings.TrimSpace(text))
	return strings.ContainsAny(strings.TrimLeft(outside, "-−"), operators+"/÷")
}

// token normalizes the text of a name, a number or an operator. Unicode's mathematical italic and bold letters become
// the ordinary ones that people search for, and invisible operators are dropped.
func token(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '𝐀' && r <= '𝟿', r == 'ℎ', r >= 'ⅅ' && r <= 'ⅉ':
			return first(norm.NFKC.String(string(r)))
		case r == '\u2063': // This is the invisible comma.
			return ','
		case r >= '\u2061' && r <= '\u2064', r == '\u200b', r == '❑': // LibreOffice leaves ❑ in an empty place.
			return -1
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, text)
}

// doubleStruck writes the letters of the sets of numbers, which a file may give as plain letters with a style.
func doubleStruck(text string) string {
	return strings.NewReplacer("C", "ℂ", "N", "ℕ", "P", "ℙ", "Q", "ℚ", "R", "ℝ", "Z", "ℤ").Replace(text)
}

func finish(t term) string { return strings.Join(strings.Fields(t.text), " ") }

// first returns the first character of a text, or a space if the text is empty.
func first(text string) rune {
	if text == "" {
		return ' '
	}
	return chars.First(text)
}

// last returns the last character of a text, or a space if the text is empty.
func last(text string) rune {
	if text == "" {
		return ' '
	}
	return chars.Last(text)
}

func isAlphanumeric(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.Mn) }
