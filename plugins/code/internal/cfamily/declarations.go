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

// simplifyDeclarations blanks the decorating macros and the function body of each declaration, including those within
// classes and namespaces.
func (s source) simplifyDeclarations(tokens []token) {
	closers := matchBrackets(tokens)
	var terms []term
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		switch {
		case t.text == "(" && closers[i] > 0:
			group := sdk.Range{Start: t.at, End: tokens[closers[i]].end()}
			isPointer := s.simplifyPointer(tokens[i+1:], closers[i]-i)
			if isPointer || len(terms) == 0 || terms[len(terms)-1].hasArguments() {
				terms = append(terms, term{token: token{at: t.at}})
			}
			terms[len(terms)-1].arguments = group
			i = closers[i]
		case t.text == ":" && len(terms) > 0 && isAccessLabel(terms[len(terms)-1]):
			s.removeMacros(terms[:len(terms)-1], "}")
			s.blankLabel(terms, t)
			terms = terms[:0]
		case t.text == ";" || t.text == "{" || t.text == "}":
			left := s.removeMacros(terms, t.text)
			switch {
			case t.text != "{" || closers[i] == 0:
			case opensBody(left):
				s.blankBody(tokens, closers, i)
				i = closers[i]
			case slices.ContainsFunc(left, func(t term) bool { return t.text == "enum" }):
				// The members of an enum are in capitals, but are not macros.
				i = closers[i]
			}
			terms = terms[:0]
		default:
			terms = append(terms, term{token: t})
		}
	}
	s.removeMacros(terms, "}")
}

// simplifyPointer reports whether the tokens after a parenthesis declare a pointer to a function, as in
// "(WINAPI *name)(int)", and blanks a calling convention such as WINAPI. The argument after is the index of the token
// that follows the closing parenthesis.
func (s source) simplifyPointer(tokens []token, after int) bool {
	if after < 3 || after >= len(tokens) || tokens[after].text != "(" {
		return false
	}
	if IsMacroName(tokens[0].text) && tokens[1].text == "*" {
		s.blank(tokens[0].span())
		return true
	}
	return tokens[0].text == "*"
}

func isAccessLabel(t term) bool {
	return t.isAnyOf([]string{"public", "protected", "private", "slots", "signals", "Q_SLOTS", "Q_SIGNALS"})
}

// blankLabel overwrites a label such as "public:", because no grammar knows Qt's labels, such as "public slots:". The
// "public" in "class A : public B" follows its colon, and so is never taken for a label.
func (s source) blankLabel(terms []term, colon token) {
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
		last := len(*open) - 1
		if last >= 0 {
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
	// A return type may follow the parameters, as in "auto size() const -> int {".
	arrow := slices.IndexFunc(terms, func(t term) bool { return t.text == "-" })
	last := terms[len(terms)-1]
	if arrow > 0 {
		last = terms[arrow-1]
	}
	return last.hasArguments() || last.text == "=" || last.text != "final" && last.isAnyOf(afterParameters)
}

// blankBody takes out the tokens between two braces, except for the statements that define a type.
func (s source) blankBody(tokens []token, closers []int, open int) {
	end := closers[open]
	from := open + 1
	for i := from; i < end; i++ {
		if !definesType(tokens[i:end]) {
			continue
		}
		s.blankTokens(tokens[from:i])
		for i < end && tokens[i].text != ";" {
			i = max(i, closers[i]) + 1
		}
		from = min(i+1, end)
	}
	s.blankTokens(tokens[from:end])
}

// definesType reports whether some tokens start with "typedef", "using name =" or "struct name {" and the like.
func definesType(tokens []token) bool {
	const longestHead = 16
	switch tokens[0].text {
	case "typedef":
		return true
	case "using":
		return len(tokens) > 2 && tokens[2].text == "="
	case "struct", "class", "union", "enum":
		head := tokens[:min(len(tokens), longestHead)]
		at := slices.IndexFunc(head, func(t token) bool { return t.isOneOf("{;=(),*") })
		return at > 0 && head[at].text == "{"
	}
	return false
}
