package annotate

import (
	"slices"
	"sort"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// A symbol is a definition with its place in the tree of a document's definitions.
type symbol struct {
	sdk.Definition
	// path has the enclosing names and then its own, as in ["Tx", "commit"].
	path  []string
	depth int
	// members are the symbols that it encloses directly. Of several with one range, as in "int a, b;", only the first
	// is listed.
	members []*symbol
}

// noteDefinitions gives each definition to the chunk that has its name, and adds to each chunk's headings
// the path of the symbol that it lies in.
func noteDefinitions(doc *sdk.Document, chunks []corpus.Chunk) {
	if len(doc.Definitions) == 0 {
		return
	}
	root, symbols := symbolTree(doc.Definitions)
	for i := range chunks {
		chunks[i].Headings = append(chunks[i].Headings, root.pathOver(doc.Text, chunks[i].Range)...)
	}

	// reach[i] is the furthest end of the chunks up to i. Unlike the ends themselves it is sorted, and can be searched.
	reach := make([]int, len(chunks))
	furthest := 0
	for i, c := range chunks {
		furthest = max(furthest, c.End)
		reach[i] = furthest
	}
	lines := linesOfDefinitions(doc)
	for _, s := range symbols {
		n := sort.SearchInts(reach, s.NameAt+1)
		if n == len(chunks) {
			continue
		}
		last := len(s.path) - 1
		defined := corpus.Definition{
			Name:      s.path[last],
			Kind:      corpus.Shorten(s.Kind, corpus.MaxHeading),
			Secondary: s.Secondary,
			Line:      lines[s.NameAt],
			Lines:     span(lines[s.Start], lines[s.End-1]),
			Depth:     s.depth,
		}
		if last > 0 {
			defined.Scope = s.path[:last:last]
		}
		chunks[n].Defines = append(chunks[n].Defines, defined)
	}
}

// symbolTree returns a root that stands for the whole document, and all symbols in order.
func symbolTree(definitions []sdk.Definition) (*symbol, []symbol) {
	root := &symbol{depth: -1}
	symbols := make([]symbol, len(definitions))
	open := []*symbol{root}
	for i, d := range definitions {
		for len(open) > 1 && !open[len(open)-1].Encloses(&d) {
			open = open[:len(open)-1]
		}
		parent := open[len(open)-1]
		path := slices.Concat(parent.path, d.Scope, []string{d.Name})
		for j := len(parent.path); j < len(path); j++ {
			path[j] = corpus.Shorten(path[j], corpus.MaxHeading)
		}
		symbols[i] = symbol{Definition: d, path: path, depth: parent.depth + 1}

		if i == 0 || definitions[i-1].Range != d.Range {
			parent.members = append(parent.members, &symbols[i])
		}
		open = append(open, parent.members[len(parent.members)-1])
	}
	return root, symbols
}

// pathOver returns the path of the innermost symbol that a range starts in and shares with no other.
// A range with several symbols has the names that their paths have in common.
func (s *symbol) pathOver(text string, r sdk.Range) []string {
	from := sort.Search(len(s.members), func(i int) bool { return s.members[i].End > r.Start })
	to := sort.Search(len(s.members), func(i int) bool { return s.members[i].Start >= r.End })
	inside := s.members[from:to]
	if len(inside) == 0 {
		return s.path
	}
	first := inside[0]
	startsInFirst := first.Start <= r.Start || strings.TrimSpace(text[r.Start:first.Start]) == ""
	if len(inside) == 1 && (startsInFirst || s.isBareOpening(r, first)) {
		return first.pathOver(text, r)
	}
	if !startsInFirst {
		return s.path
	}
	common := first.path
	for _, other := range inside[1:] {
		n := 0
		for n < min(len(common), len(other.path)) && common[n] == other.path[n] {
			n++
		}
		common = common[:n]
	}
	return common
}

// isBareOpening reports whether a range starts with only the opening of a symbol, such as "impl Tx {", and is otherwise
// mostly one of its members.
func (s *symbol) isBareOpening(r sdk.Range, member *symbol) bool {
	const longestOpening = 100
	opening := member.Start - r.Start
	body := min(member.End, r.End) - member.Start
	return s.depth >= 0 && r.Start <= s.Start && opening <= longestOpening && body >= 3*opening
}

// linesOfDefinitions returns the line of each definition's first byte, name and last byte, by offset.
func linesOfDefinitions(doc *sdk.Document) map[int]int {
	offsets := make([]int, 0, 3*len(doc.Definitions))
	for _, d := range doc.Definitions {
		offsets = append(offsets, d.Start, d.NameAt, d.End-1)
	}
	slices.Sort(offsets)
	lines := make(map[int]int, len(offsets))
	at := NewCursor(doc.Text, doc.Marks)
	for _, offset := range offsets {
		at.Advance(offset)
		lines[offset] = at.Line
	}
	return lines
}
