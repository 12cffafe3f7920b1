package symbols

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// maxLine bounds the search for a line's ends, which in minified code would cost a file's length for each definition.
const maxLine = 400

// A node has the definitions that share one range, such as those of "int a, b;", and their members.
type node struct {
	sdk.Range
	definitions []sdk.Definition
	members     []*node
	// pathLength counts the names in the path of its first definition.
	pathLength int
}

// arrange nests definitions as the contract asks, leaves out local variables, and widens each definition
// to whole lines and to its leads, which are the comments, decorators and attributes above it.
func arrange(text string, definitions []sdk.Definition, leads []sdk.Range) []sdk.Definition {
	slices.SortFunc(leads, func(a, b sdk.Range) int { return cmp.Compare(a.End, b.End) })
	w := widener{text: text, leads: leads}
	root := nest(text, definitions)
	w.widenMembers(root, 0)
	return w.out
}

func nest(text string, definitions []sdk.Definition) *node {
	slices.SortFunc(definitions, func(a, b sdk.Definition) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End), cmp.Compare(a.NameAt, b.NameAt))
	})
	open := []*node{{Range: sdk.Range{End: len(text)}}}
	for _, d := range definitions {
		for len(open) > 1 && open[len(open)-1].End <= d.Start {
			open = open[:len(open)-1]
		}
		last := open[len(open)-1]
		if d.End > last.End || !isOnCharacters(text, d) {
			continue
		}
		parent := last
		isSibling := len(open) > 1 && (last.Range == d.Range || isTypedefOf(last, d) || isChainedTo(text, last, d))
		if isSibling {
			parent = open[len(open)-2]
		}
		pathLength := parent.pathLength + len(d.Scope) + 1
		if pathLength > sdk.MaxPath || !adapt(&d, parent) {
			continue
		}
		if isSibling {
			last.add(d)
			continue
		}
		n := &node{Range: d.Range, definitions: []sdk.Definition{d}, pathLength: pathLength}
		parent.members = append(parent.members, n)
		open = append(open, n)
	}
	return open[0]
}

func (n *node) add(d sdk.Definition) {
	// "typedef struct a {...} a;" gives the same name twice, and one definition of it is enough.
	if n.definitions[0].Name != d.Name || d.Range == n.Range {
		n.definitions = append(n.definitions, d)
	}
}

// isTypedefOf reports whether a node is "typedef struct tag {...} name;" or "struct tag {...} name;", and d its tag.
func isTypedefOf(n *node, d sdk.Definition) bool {
	isTag := d.Kind == "struct" || d.Kind == "union" || d.Kind == "enum"
	return isTag && n.definitions[0].NameAt >= d.End && n.definitions[0].Kind != "function"
}

// isChainedTo reports whether d is a further target of a node's assignment, as b is in "a = b = 1".
func isChainedTo(text string, n *node, d sdk.Definition) bool {
	previous := n.definitions[len(n.definitions)-1]
	nameEnd := previous.NameAt + len(previous.Name)
	return d.End == n.End && nameEnd < d.Start && strings.TrimSpace(text[nameEnd:d.Start]) == "="
}

func isOnCharacters(text string, d sdk.Definition) bool {
	isBoundary := func(at int) bool { return at == len(text) || utf8.RuneStart(text[at]) }
	return isBoundary(d.Start) && isBoundary(d.End) && isBoundary(d.NameAt)
}

// adapt corrects the kind of a definition by its parent. For example, a function within a class is a method. It returns
// false if the definition is only a local variable, which is to be left out.
func adapt(d *sdk.Definition, parent *node) bool {
	var outer sdk.Definition
	if len(parent.definitions) > 0 {
		outer = parent.definitions[0]
	}
	switch outer.Kind {
	case "function", "method", "constructor":
		// In C++, "Lock lock(mutex);" has the form of a prototype.
		return d.Kind != "variable" && (!d.Secondary || d.Kind != "function")
	case "class", "struct", "union", "impl", "trait":
		if d.Kind == "function" {
			d.Kind = "method"
		}
	}
	owner := outer.Name
	if len(d.Scope) > 0 {
		owner = d.Scope[len(d.Scope)-1]
	}
	// A constructor of C++ repeats the name that its class defines.
	isInClass := outer.Kind == "class" || outer.Kind == "struct" || len(d.Scope) > 0 && d.Kind == "function"
	if isInClass && (d.Kind == "function" || d.Kind == "method") && strings.TrimPrefix(d.Name, "~") == owner {
		d.Secondary = true
		if d.Name == owner {
			d.Kind = "constructor"
		}
	}
	return true
}

// A widener lists the definitions of a tree with their final ranges.
type widener struct {
	text string
	// leads are in order of their ends.
	leads []sdk.Range
	out   []sdk.Definition
}

// widenMembers lists a node's members. None starts before floor, and none reaches into its neighbours.
func (w *widener) widenMembers(parent *node, floor int) {
	for i, n := range parent.members {
		// A member that ends on its parent's last line must leave the parent a range of its own.
		ceiling := parent.End
		if i+1 < len(parent.members) {
			ceiling = parent.members[i+1].Start
		}
		wide := sdk.Range{Start: w.start(n.Start, floor), End: w.end(n.End, ceiling)}
		for _, d := range n.definitions {
			d.Range = wide
			w.out = append(w.out, d)
		}
		// Members start after their parent's first byte. A member with the same range would count as a sibling.
		w.widenMembers(n, n.Start+1)
		floor = wide.End
	}
}

// start moves an offset to the first word of its line, which takes in "export" or "const", and then over the leads
// that stand above it without a blank line.
func (w *widener) start(at, floor int) int {
	at, isFirst := w.firstWord(at, floor)
	for from := at; isFirst; {
		i := sort.Search(len(w.leads), func(i int) bool { return w.leads[i].End > from }) - 1
		if i < 0 {
			break
		}
		lead := w.leads[i]
		if lead.Start < floor || lead.Start >= from || !isNear(w.text[lead.End:from]) {
			break
		}
		from = lead.Start
		// A comment at the end of another line is not the definition's.
		first, found := w.firstWord(from, floor)
		if found && first == from {
			at = from
		}
	}
	return at
}

// isNear reports whether the text between two things is white space without a blank line.
func isNear(gap string) bool {
	return len(gap) <= maxLine && strings.Count(gap, "\n") <= 1 && strings.TrimSpace(gap) == ""
}

// firstWord returns the offset of the first word on an offset's line, unless that lies before floor.
func (w *widener) firstWord(at, floor int) (first int, found bool) {
	from := max(at-maxLine, 0)
	lineEnd := strings.LastIndexByte(w.text[from:at], '\n')
	if lineEnd < 0 && from > 0 {
		return at, false
	}
	first = at - len(strings.TrimLeft(w.text[from+lineEnd+1:at], " \t"))
	if first < floor {
		return at, false
	}
	return first, true
}

// end moves an offset to the end of its line, which takes in a semicolon or a comment.
func (w *widener) end(at, ceiling int) int {
	rest := w.text[at:min(ceiling, at+maxLine)]
	line, _, found := strings.Cut(rest, "\n")
	if !found && at+len(rest) < len(w.text) {
		return at
	}
	return at + len(strings.TrimRight(line, " \t"))
}
