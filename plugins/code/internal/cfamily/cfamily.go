// Package cfamily readies C, C++ and C# for a parser that has no preprocessor.
//
// A directive or a macro can stand anywhere, so no grammar covers them, and one error can hide all the definitions
// after it. This package overwrites them with spaces, which leaves every offset as it was.
package cfamily

import "github.com/anole/anole/sdk"

// A source is a text that is being overwritten.
type source []byte

func (s source) blank(r sdk.Range) {
	for i := r.Start; i < r.End; i++ {
		if s[i] != '\n' {
			s[i] = ' '
		}
	}
}

// blankTokens overwrites some tokens and all that lies between them.
func (s source) blankTokens(tokens []token) {
	if len(tokens) > 0 {
		s.blank(sdk.Range{Start: tokens[0].at, End: tokens[len(tokens)-1].end()})
	}
}

// WithoutDirectives returns a text without its directives, and without the branches of a conditional
// that could not be parsed one after the other.
func WithoutDirectives(text string) string {
	s := source(text)
	s.removeDirectives(tokenize(text))
	return string(s)
}

// Simplify is [WithoutDirectives] for C and C++. It also takes out the macros that decorate declarations, and the
// bodies of functions, which is where most other macros stand. It returns the macros that the text defines.
func Simplify(text string) (string, []sdk.Definition) {
	s := source(text)
	tokens, macros := s.removeDirectives(tokenize(text))
	s.simplifyDeclarations(tokens)
	return string(s), macros
}

// HeaderLanguage returns the language of a ".h" file: "c", "cpp" or "objective-c".
func HeaderLanguage(text string) string {
	language := "c"
	tokens := tokenize(text)
	for i := 1; i < len(tokens); i++ {
		next := tokens[i]
		switch tokens[i-1].text {
		case "@":
			if next.text == "interface" || next.text == "protocol" {
				return "objective-c"
			}
		case "class", "namespace", "using", "virtual", "constexpr", "::":
			if next.isWord() {
				language = "cpp"
			}
		case "template":
			if next.text == "<" {
				language = "cpp"
			}
		}
	}
	return language
}
