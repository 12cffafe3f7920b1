package cfamily

import (
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// IsMacroName reports whether a word is written as macros are: in capitals, or after two underscores.
func IsMacroName(word string) bool {
	isLower := func(r rune) bool { return r >= 'a' && r <= 'z' }
	isCapitals := len(word) > 2 && token{text: word}.isWord() && !strings.ContainsFunc(word, isLower)
	return isCapitals || strings.HasPrefix(word, "__")
}

// A declaration is the terms up to a semicolon or a brace, which is its terminator.
type declaration struct {
	terms      []term
	terminator string
}

// removeMacros takes out the macros that decorate a declaration, and returns the terms that are left. A word in
// capitals may also be a type or the very name that is declared, so one goes only if the rest is complete without it.
func (s source) removeMacros(terms []term, terminator string) []term {
	if !slices.ContainsFunc(terms, term.isMacro) {
		return terms
	}
	d := declaration{terms, terminator}
	head := d.head()
	name := d.nameIn(head)
	typeMacro := d.typeMacroIn(head, name)

	removed := map[int]bool{}
	for i, t := range head {
		switch {
		case i == name || !t.isMacro():
		case i == typeMacro:
			// In "PUBLIC(int) name(void)", the macro's own name will do for a type.
			s.blank(t.arguments)
		default:
			s.blank(sdk.Range{Start: t.at, End: max(t.end(), t.arguments.End)})
			removed[t.at] = true
		}
	}
	return slices.DeleteFunc(terms, func(t term) bool { return removed[t.at] })
}

func (t term) isMacro() bool { return IsMacroName(t.text) }

func (t term) isMacroCall() bool { return t.isMacro() && t.hasArguments() }

var attributes = strings.Fields("__attribute__ __declspec __asm__ __asm __aligned __packed")

// mayBeName reports whether a term looks like a macro, but is not one of the known attributes.
func (t term) mayBeName() bool { return t.isMacro() && !t.isAnyOf(attributes) }

// head returns the words up to an initializer, a base class or a second declarator.
// Template arguments and qualifiers before "::" are left out.
func (d declaration) head() (words []term) {
	depth := 0
	for i, t := range d.terms {
		isQualifier := i+1 < len(d.terms) && d.terms[i+1].text == "::"
		switch {
		case t.text == "operator":
			return append(words, t)
		case t.text == "<":
			depth++
		case t.text == ">":
			depth = max(depth-1, 0)
		case depth > 0 || isQualifier || t.text == "template":
		case t.text == "=" || t.text == ":" || t.text == "," || t.text == "[" || t.text == "-":
			return words
		case t.isWord() || t.text == "" && t.hasArguments():
			words = append(words, t)
		}
	}
	return words
}

// nameIn returns the index in the head of the name that is declared, or -1 if there is none.
func (d declaration) nameIn(head []term) int {
	// A plain word is neither a macro nor a qualifier. These are the index of the last one, and their number.
	last := -1
	count := 0
	for i, t := range head {
		switch {
		case t.isMacro() || t.isAnyOf(qualifiers) || t.isAnyOf(afterParameters):
		case t.hasArguments() && t.text != "decltype" && t.text != "alignas":
			// The first parameters are the function's, as in "int name(void) NOTHROW".
			return i
		default:
			last = i
			count++
		}
	}
	if count == 0 {
		return d.nameAmongMacros(head)
	}

	isTagWord := head[last].isAnyOf(tagWords)
	isTag := last > 0 && head[last-1].isAnyOf(tagWords) && d.terminator != "{"
	isType := count == 1 || isTagWord || isTag || head[last].isAnyOf(builtinTypes)
	first := slices.IndexFunc(head[last+1:], term.mayBeName)
	call := slices.IndexFunc(head[last+1:], func(t term) bool { return t.mayBeName() && t.hasArguments() })
	switch {
	case !isType || first < 0:
		return last
	// The last plain word is the type, so the name looks like a macro: "void __init __setup(int)", "int MAX_SIZE".
	case !isTagWord && call >= 0:
		return last + 1 + call
	case !isTagWord:
		return last + 1 + first
	}
	// In "class EXPORT DB {" the last macro is the name, but "struct ALIGNED(8) {" has none.
	for i, t := range slices.Backward(head) {
		if t.mayBeName() && (!t.hasArguments() || d.terminator != "{" || i > last+1) {
			return i
		}
	}
	return last
}

// nameAmongMacros is [declaration.nameIn] for a head such as "BOOL DONE", "TEST(a, b)" or "DECLARE(x)".
func (d declaration) nameAmongMacros(head []term) int {
	isOnlyCall := len(d.terms) == 1 && d.terms[0].isMacroCall()
	if d.terminator == "}" || d.terminator == ";" && isOnlyCall {
		return -1
	}
	for i, t := range slices.Backward(head) {
		if t.mayBeName() {
			return i
		}
	}
	return -1
}

// typeMacroIn returns the index of the macro that stands for the type before a name, or -1 if none does.
func (d declaration) typeMacroIn(head []term, name int) int {
	// Before a function that a macro starts, another macro's call is a declaration of its own.
	if name < 1 || head[name].isMacroCall() && head[name-1].isMacroCall() {
		return -1
	}
	// "struct" needs a tag after it, unless the name is that tag.
	isNameATag := d.terminator == "{" && !head[name].hasArguments() && d.terms[len(d.terms)-1].text != "="
	macro := -1
	for i, t := range head[:name] {
		switch {
		case t.isMacro():
			macro = i
		case t.isAnyOf(qualifiers):
		case !t.isAnyOf(tagWords) || t.text == "class" || isNameATag:
			return -1
		}
	}
	return macro
}
