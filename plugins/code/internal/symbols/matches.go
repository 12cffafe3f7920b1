package symbols

import (
	"slices"
	"strings"

	"github.com/anole/anole/plugins/code/internal/treesitter"
	"github.com/anole/anole/sdk"
)

// readMatches returns one definition for each name that the patterns have found, and the ranges captured as @lead.
func readMatches(text string, matches []treesitter.Match) (definitions []sdk.Definition, leads []sdk.Range) {
	// byName has the index of the definition whose name is at an offset.
	byName := map[int]int{}
	ignored := map[int]bool{}
	for _, match := range matches {
		for _, c := range match {
			switch c.Name {
			case "lead":
				leads = append(leads, trimEnd(text, c.Range))
			case "ignore":
				ignored[c.Start] = true
			}
		}
		d, found := definitionOf(text, match)
		if !found {
			continue
		}
		i, seen := byName[d.NameAt]
		if !seen {
			byName[d.NameAt] = len(definitions)
			definitions = append(definitions, d)
		} else if precision(d) > precision(definitions[i]) {
			definitions[i] = d
		}
	}
	return slices.DeleteFunc(definitions, func(d sdk.Definition) bool { return ignored[d.NameAt] }), leads
}

// precision decides between two patterns that match one name, such as an arrow function that is also a constant.
// The higher value wins.
func precision(d sdk.Definition) int {
	switch {
	case !slices.Contains([]string{"variable", "constant", "field", "property", "type"}, d.Kind):
		return 2
	case d.Secondary:
		return 1
	}
	return 0
}

func definitionOf(text string, match treesitter.Match) (d sdk.Definition, found bool) {
	var names, scope []name
	var declarator sdk.Range
	for _, c := range match {
		capture, kind, _ := strings.Cut(c.Name, ".")
		switch capture {
		case "definition", "declaration":
			d.Range = trimEnd(text, c.Range)
			d.Kind = kind
			d.Secondary = capture == "declaration"
		case "name":
			names = []name{plainName(text, c.Range)}
		case "path":
			names = splitPath(text, c.Range)
		case "scope":
			scope = splitPath(text, c.Range)
		case "declarator":
			declarator = c.Range
		}
	}
	if declarator.End > 0 {
		names = readDeclarator(text, declarator, &d)
	}
	if len(names) == 0 {
		return d, false
	}
	last := len(names) - 1
	for _, n := range append(scope, names[:last]...) {
		d.Scope = append(d.Scope, n.text)
	}
	d.Name = names[last].text
	d.NameAt = names[last].at
	// The parser makes up empty names where it mends a syntax error.
	isNamed := d.Name != "" && d.Name != "_"
	return d, isNamed && d.Start <= d.NameAt && d.NameAt < d.End
}

func trimEnd(text string, r sdk.Range) sdk.Range {
	r.End = r.Start + len(strings.TrimRight(text[r.Start:r.End], " \t\n"))
	return r
}
