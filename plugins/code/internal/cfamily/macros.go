package cfamily

import (
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// IsMacroName reports whether a word is written as macros are: in capitals, or after two underscores.
func IsMacroName(word string) bool {
	isLower := func(r rune) bool { return r >= 'a' && r <= 'z' }
	isCapitals := len(word) > 2 && IsWordByte(word[0]) && !isDigit(word[0]) && !strings.ContainsFunc(word, isLower)
	return isCapitals || strings.HasPrefix(word, "__")
}

// removeMacros takes out the macros that decorate a declaration, and returns the terms that are left. The terms
// run up to the ender, which is ";", "{" or "}". A word in capitals may also be a type or the very name that is
// declared, so one goes only if the declaration is complete without it.
func (s source) removeMacros(terms []term, ender string) []term {
	if !slices.ContainsFunc(terms, func(t term) bool { return IsMacroName(t.text) }) {
		return terms
	}
	d := declaration{terms: terms, ender: ender, isDecoration: make([]bool, len(terms))}
	d.findDecorations()
	var left []term
	for i, t := range terms {
		switch {
		case d.isDecoration[i]:
			s.blank(sdk.Range{Start: t.at, End: max(t.end(), t.arguments.End)})
		case i == d.typeMacro-1:
			// In "PUBLIC(int) name(void)", the macro's own name will do for a type.
			s.blank(t.arguments)
		default:
			left = append(left, t)
		}
	}
	return left
}

type declaration struct {
	terms        []term
	ender        string
	isDecoration []bool
	// typeMacro is one more than the index of the macro that stands for the type, or zero if none does.
	typeMacro int
}

func (d *declaration) findDecorations() {
	head, rest := d.head()
	if len(head) == 0 {
		return
	}
	at := d.nameIn(head)
	if at < 0 {
		// Nothing but macros: a call such as "DECLARE(x);", or the start of a function such as "TEST(a, b) {".
		last := d.terms[head[len(head)-1]]
		switch {
		case d.ender == "}" || d.ender == ";" && last.hasArguments() && len(head) == 1 && rest == len(d.terms):
			at = len(head)
		default:
			at = len(head) - 1
		}
	}

	hasType := false
	lastMacro := -1
	for n, i := range head {
		t := d.terms[i]
		switch {
		case n == at:
		case IsMacroName(t.text):
			d.isDecoration[i] = true
			if n < at {
				lastMacro = i
			}
		case n < at && !t.isAnyOf(qualifiers) && (!t.isAnyOf(tagWords) || d.ender == "{" && d.isTag(head, at)):
			hasType = true
		case t.isAnyOf(tagWords) && n < at:
			hasType = false
		}
	}
	if !hasType && lastMacro >= 0 && at < len(head) && !d.isMacroFunction(head, at) {
		d.isDecoration[lastMacro] = false
		d.typeMacro = lastMacro + 1
	}
}

// isTag reports whether the name is that of a class, a struct or the like whose body follows.
func (d *declaration) isTag(head []int, name int) bool {
	if name >= len(head) || d.terms[head[name]].hasArguments() {
		return false
	}
	return !slices.ContainsFunc(d.terms, func(t term) bool { return t.text == "=" })
}

// isMacroFunction reports whether the name is a macro that starts a function, and only macro calls stand before it.
func (d *declaration) isMacroFunction(head []int, name int) bool {
	isCall := func(i int) bool { return IsMacroName(d.terms[i].text) && d.terms[i].hasArguments() }
	return isCall(head[name]) && isCall(head[name-1])
}

// head returns the indexes of the words up to an initializer, a base class or a second declarator, and the index of
// the term at which it stops. Template arguments and qualifiers before "::" are left out.
func (d *declaration) head() (words []int, rest int) {
	depth := 0
	for i, t := range d.terms {
		isQualifier := i+1 < len(d.terms) && d.terms[i+1].text == "::"
		switch {
		case t.text == "operator":
			return append(words, i), i
		case t.text == "<":
			depth++
		case t.text == ">":
			depth = max(depth-1, 0)
		case depth > 0 || isQualifier || t.text == "template":
		case t.text == "=" || t.text == ":" || t.text == "," || t.text == "[" || t.text == "-":
			return words, i
		case t.isWord() || t.text == "" && t.hasArguments():
			words = append(words, i)
		}
	}
	return words, len(d.terms)
}

// nameIn returns the place in the head of the name that is declared, or -1 if the head has only macros.
func (d *declaration) nameIn(head []int) int {
	plain := -1
	words := 0
	for n, i := range head {
		t := d.terms[i]
		switch {
		case IsMacroName(t.text) || t.text == "final":
		case t.hasArguments() && !t.isAnyOf(afterParameters) && t.text != "decltype" && t.text != "alignas":
			// The first parameters are the function's, as in "int name(void) NOTHROW".
			return n
		case !t.isAnyOf(qualifiers) && !t.isAnyOf(afterParameters):
			plain = n
			words++
		}
	}
	if plain < 0 {
		return -1
	}
	last := d.terms[head[plain]]
	next := slices.IndexFunc(head[plain+1:], func(i int) bool { return IsMacroName(d.terms[i].text) })
	isAfterTag := plain > 0 && d.terms[head[plain-1]].isAnyOf(tagWords) && d.ender != "{"
	isType := last.isAnyOf(builtinTypes) || last.isAnyOf(tagWords) || isAfterTag || words == 1
	switch {
	case next < 0 || !isType:
		return plain
	case last.isAnyOf(tagWords) && d.terms[head[plain+1+next]].hasArguments() && plain+2 == len(head):
		// In "struct ALIGNED(8) {" there is no name.
		return plain
	}
	// The last plain word is the type, so the name is in capitals, as in "static const int MAX_SIZE".
	name := plain + 1 + next
	for last.isAnyOf(tagWords) && name+1 < len(head) && IsMacroName(d.terms[head[name+1]].text) {
		name++
	}
	return name
}
