package symbols

import (
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/code/internal/cfamily"
	"github.com/anole/anole/sdk"
)

// maxName bounds the text that is read for a name. A longer one is an expression that a pattern took for a name.
const maxName = 1 << 10

// A name is one part of a path, and its offset in the text.
type name struct {
	text string
	at   int
}

// plainName takes off what marks a name without being part of it: the colon of a Ruby symbol, or Rust's "r#".
func plainName(text string, r sdk.Range) name {
	whole := text[r.Start:r.End]
	if len(whole) > maxName || strings.Contains(whole, "\n") {
		return name{}
	}
	plain := strings.TrimPrefix(strings.TrimPrefix(whole, ":"), "r#")
	return name{plain, r.End - len(plain)}
}

// notScopes are the words before a dot or "::" that say how a name is reached, and not what it belongs to.
var notScopes = []string{"prototype", "exports", "module", "this", "self", "window", "globalThis", "crate", "super"}

// splitPath returns the names in a qualified name or a type: "A" and "B" for "&'a mut A::B<T>" or "A.prototype.B".
// Of the words between two separators only the last counts.
func splitPath(text string, r sdk.Range) []name {
	if r.End-r.Start > maxName {
		return nil
	}
	var names []name
	var word name
	depth := 0
	for at := r.Start; at < r.End; at++ {
		c := text[at]
		switch {
		// Only after a name does a bracket open arguments. Rust's "[T]" is a type.
		case c == '<' || (c == '[' || c == '(') && (word.text != "" || depth > 0):
			depth++
		case depth > 0:
			if c == '>' && text[at-1] != '-' || c == ']' || c == ')' {
				depth--
			}
		case c == '.' || c == ':':
			if word.text != "" && !slices.Contains(notScopes, word.text) {
				names = append(names, word)
			}
			word = name{}
		case c == '+' || c == ',':
			// What follows is a further bound or member, as in "dyn Error + Send".
			at = r.End
		case cfamily.IsWordByte(c) || c == '~':
			end := at + 1
			for end < r.End && cfamily.IsWordByte(text[end]) {
				end++
			}
			word = name{text[at:end], at}
			at = end - 1
		}
	}
	if word.text == "" {
		return nil
	}
	return append(names, word)
}

var (
	// beforeName matches what a declarator may start with, as in "*const (*name)(int)".
	beforeName = regexp.MustCompile(`^(?:[\s*&(]|(?:const|volatile|restrict|__restrict|__restrict__|\w+::\*)\b)*`)
	operator   = regexp.MustCompile(`\boperator\b\s*(?:\(\s*\))?[^(]*`)
)

// readDeclarator returns the names in a declarator of C or C++, and corrects the kind of its definition:
// the grammar gives a prototype and a variable the same node.
func readDeclarator(text string, r sdk.Range, d *sdk.Definition) []name {
	whole := text[r.Start:min(r.End, r.Start+maxName)]
	prefix := beforeName.FindString(whole)
	rest := whole[len(prefix):]
	start := r.Start + len(prefix)
	length := pathLength(rest)
	names := splitPath(text, sdk.Range{Start: start, End: start + length})
	if strings.Contains(rest, "operator") {
		at := operator.FindStringIndex(rest)
		if at != nil && at[0] <= length {
			length = at[1]
			names = splitPath(text, sdk.Range{Start: start, End: start + at[0] + len("operator")})
			if len(names) > 0 {
				names[len(names)-1].text = strings.Join(strings.Fields(rest[at[0]:at[1]]), " ")
			}
		}
	}

	after := strings.TrimSpace(rest[length:])
	if !strings.ContainsAny(prefix, "*&") {
		after = strings.TrimLeft(after, ") ")
	}
	switch {
	case len(names) == 0 || !strings.HasPrefix(after, "("):
	case d.Kind == "variable" || d.Kind == "field":
		d.Kind = "function"
		d.Secondary = true
	case d.Kind == "function" && d.Start == r.Start && len(names) == 1 && cfamily.IsMacroName(names[0].text):
		return macroArguments(text, sdk.Range{Start: start + length, End: r.Start + len(whole)}, names, d)
	}
	return names
}

// pathLength returns the length of the qualified name at the start of a declarator.
func pathLength(declarator string) int {
	depth := 0
	for i := range len(declarator) {
		c := declarator[i]
		switch {
		case c == '<':
			depth++
		case c == '>':
			depth--
		case depth == 0 && strings.IndexByte("()[=,{", c) >= 0:
			return i
		}
	}
	return len(declarator)
}

var twoNames = regexp.MustCompile(`^\(\s*(\w+)\s*(?:,\s*(\w+)\s*)?\)$`)

// macroArguments names a function that a macro defines, as in "TEST(Table, Empty) {", after the macro's arguments.
// Its true name is not known, so it is secondary.
func macroArguments(text string, arguments sdk.Range, macro []name, d *sdk.Definition) []name {
	d.Secondary = true
	groups := twoNames.FindStringSubmatchIndex(text[arguments.Start:arguments.End])
	if groups == nil {
		return macro
	}
	var names []name
	for group := range slices.Chunk(groups[2:], 2) {
		if group[0] >= 0 {
			at := arguments.Start + group[0]
			names = append(names, name{text[at : arguments.Start+group[1]], at})
		}
	}
	return names
}
