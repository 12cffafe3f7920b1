package cfamily

import (
	"strings"

	"github.com/anole/anole/sdk"
)

// A conditional is an #if whose #endif has not come yet.
type conditional struct {
	// depth counts the open brackets at its start, and firstToken is the index in the output of its first token.
	depth, firstToken int
	// skips says that the current branch is taken out, and skipsRest that all later ones are.
	skips, skipsRest bool
	// isDead says that the current branch is under "#if 0", where not even a macro is defined.
	isDead bool
}

// removeDirectives returns the tokens that are left, and the macros that are defined.
//
// The branches of a conditional all stay, since each may define something, unless one opens a bracket or is only
// a part of a declaration. The others then say the same in another way, and are taken out.
func (s source) removeDirectives(tokens []token) (remaining []token, macros []sdk.Definition) {
	remaining = tokens[:0]
	// The first entry stands for the file.
	open := []conditional{{}}
	depth := 0
	for _, t := range tokens {
		current := &open[len(open)-1]
		if !t.isDirective() && !current.skips {
			depth += bracketStep(t)
			remaining = append(remaining, t)
			continue
		}
		s.blank(t.span())
		if !t.isDirective() {
			continue
		}
		directive := firstWord(t, 1)
		argument := firstWord(t, directive.end()-t.at)
		switch directive.text {
		case "define":
			if argument.isWord() && !current.isDead {
				whole := sdk.Range{Start: t.at, End: t.at + len(strings.TrimRight(t.text, " \t\n"))}
				macro := sdk.Definition{Name: argument.text, Kind: "macro", Range: whole, NameAt: argument.at}
				macros = append(macros, macro)
			}
		case "if", "ifdef", "ifndef":
			isDead := current.isDead || directive.text == "if" && argument.text == "0"
			open = append(open, conditional{
				depth:      depth,
				firstToken: len(remaining),
				skips:      current.skips || isDead,
				skipsRest:  current.skips,
				isDead:     isDead,
			})
		case "else", "elif", "elifdef", "elifndef":
			if len(open) == 1 {
				continue
			}
			isIncomplete := depth != current.depth || isFragment(remaining[current.firstToken:])
			current.skipsRest = current.skipsRest || isIncomplete
			current.skips = current.skipsRest
			current.isDead = open[len(open)-2].isDead
		case "endif":
			open = open[:max(len(open)-1, 1)]
		}
	}
	return remaining, macros
}

// isFragment reports whether the tokens of a branch start or stop in the middle of a declaration.
func isFragment(branch []token) bool {
	return len(branch) > 0 && (branch[0].isOneOf("{=:;") || !branch[len(branch)-1].isOneOf(";},"))
}

// firstWord returns the word that follows an offset of a directive. It is empty if something else does.
func firstWord(directive token, from int) token {
	rest := strings.TrimLeft(directive.text[from:], " \t\\\n")
	n := 0
	for n < len(rest) && IsWordByte(rest[n]) {
		n++
	}
	return token{rest[:n], directive.end() - len(rest)}
}

// bracketStep is 1 for a token that opens a bracket, and -1 for one that closes it.
func bracketStep(t token) int {
	switch t.text {
	case "{", "(", "[":
		return 1
	case "}", ")", "]":
		return -1
	}
	return 0
}
