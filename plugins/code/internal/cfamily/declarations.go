package cfamily

import (
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// A term is a token outside parentheses, with the parentheses that follow it, as in "GUARDED_BY(mutex)".
type term struct {
	token
	// arguments is empty if it has none.
	arguments sdk.Range
}

func (t term) hasArguments() bool { return t.arguments.End > 0 }

func (t term) isAnyOf(words []string) bool { return slices.Contains(words, t.text) }

var (
	tagWords = strings.Fields("struct class union enum namespace")
	// qualifiers may stand before a declaration's name without being its type.
	qualifiers = strings.Fields("static extern inline const volatile virtual explicit constexpr friend typedef mutable")
	// afterParameters may stand between a function's parameters and its body.
	afterParameters = strings.Fields("const volatile noexcept override final throw &")
	builtinTypes    = strings.Fields("void bool char short int long float double signed unsigned auto")
)

// simplifyDeclarations goes through the declarations, also those in classes and namespaces.
func (s source) simplifyDeclarations(tokens []token) {
	closers := matchBrackets(tokens)
	var terms []term
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		switch {
		case t.text == "(" && closers[i] > 0:
			group := sdk.Range{Start: t.at, End: tokens[closers[i]].end()}
			if len(terms) == 0 || terms[len(terms)-1].hasArguments() {
				terms = append(terms, term{token: token{at: t.at}})
			}
			terms[len(terms)-1].arguments = group
			i = closers[i]
		case t.text == ":" && len(terms) > 0 && isAccessLabel(terms[len(terms)-1]):
			s.removeMacros(terms[:len(terms)-1], "}")
			s.keepAccess(terms, t)
			terms = terms[:0]
		case t.text == ";" || t.text == "{" || t.text == "}":
			left := s.removeMacros(terms, t.text)
			switch {
			case t.text != "{" || closers[i] == 0:
			case opensBody(left):
				s.blankBody(tokens[i+1:closers[i]], closers[i+1:closers[i]], i+1)
				i = closers[i]
			case slices.ContainsFunc(left, func(t term) bool { return t.text == "enum" }):
				// Its members are in capitals, and no macros.
				i = closers[i]
			}
			terms = terms[:0]
		default:
			terms = append(terms, term{token: t})
		}
	}
}

func isAccessLabel(t term) bool {
	return t.isAnyOf([]string{"public", "protected", "private", "slots", "signals", "Q_SLOTS", "Q_SIGNALS"})
}

// keepAccess takes out a label such as "public:", which may be one of Qt's that no grammar knows.
// The label of a base class comes after its colon, and is not met here.
func (s source) keepAccess(terms []term, colon token) {
	first := len(terms) - 1
	if first > 0 && isAccessLabel(terms[first-1]) {
		first--
	}
	s.blank(sdk.Range{Start: terms[first].at, End: colon.end()})
}

// matchBrackets returns, for each "(" and "{", the index of the token that closes it, or zero if none does.
// Each kind is matched by itself, so that a stray parenthesis does not upset the braces.
func matchBrackets(tokens []token) []int {
	closers := make([]int, len(tokens))
	var parentheses, braces []int
	closeLast := func(open *[]int, at int) {
		if last := len(*open) - 1; last >= 0 {
			closers[(*open)[last]] = at
			*open = (*open)[:last]
		}
	}
	for i, t := range tokens {
		switch t.text {
		case "(":
			parentheses = append(parentheses, i)
		case "{":
			braces = append(braces, i)
		case ")":
			closeLast(&parentheses, i)
		case "}":
			closeLast(&braces, i)
		}
	}
	return closers
}

// opensBody reports whether the brace after some terms opens a function's body or an initializer.
func opensBody(terms []term) bool {
	if len(terms) == 0 {
		return false
	}
	last := terms[len(terms)-1]
	return last.hasArguments() || last.text == "=" || last.text != "final" && last.isAnyOf(afterParameters)
}

// blankBody takes out the tokens of a body, but for the types that it defines. Closers are those of
// these tokens, and count from offset.
func (s source) blankBody(body []token, closers []int, offset int) {
	from := 0
	for i := 0; i+2 < len(body); i++ {
		if !slices.Contains(tagWords, body[i].text) {
			continue
		}
		brace := i + 1
		for brace < min(i+8, len(body)-1) && !strings.Contains("{;=(),*", body[brace].text) {
			brace++
		}
		end := closers[brace] - offset + 1
		if body[brace].text != "{" || end <= brace || end >= len(body) {
			continue
		}
		for end < len(body)-1 && body[end].text != ";" {
			end++
		}
		s.blankTokens(body[from:i])
		i = end
		from = end + 1
	}
	s.blankTokens(body[from:])
}
