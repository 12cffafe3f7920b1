package chunkers

import (
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// A symbol is a definition with its members. Definitions that share a range, as in "int a, b;", are one symbol.
type symbol struct {
	sdk.Range
	members []*symbol
	// isRoutine is true of a function, a method or a constructor.
	isRoutine bool
	// hasRoutines is true if a member at any depth is a routine.
	hasRoutines bool
}

var routineKinds = []string{"function", "method", "constructor"}

// symbolTree returns a symbol that stands for the whole document.
func symbolTree(doc sdk.Document) *symbol {
	open := []*symbol{{Range: sdk.Range{End: len(doc.Text)}}}
	for i, d := range doc.Definitions {
		if i > 0 && d.Range == doc.Definitions[i-1].Range {
			continue
		}
		for len(open) > 1 && open[len(open)-1].End < d.End {
			open = open[:len(open)-1]
		}
		text := strings.TrimSpace(doc.Text[d.Start:d.End])
		if text == "" {
			continue
		}
		// A prototype, or a member of one line, says too little to be a hit of its own.
		isPrototype := d.Secondary && strings.HasSuffix(text, ";")
		isTrivial := isPrototype || len(open) > 1 && !strings.Contains(text, "\n")
		s := &symbol{Range: d.Range, isRoutine: slices.Contains(routineKinds, d.Kind) && !isTrivial}
		for _, outer := range open {
			outer.hasRoutines = outer.hasRoutines || s.isRoutine
		}
		parent := open[len(open)-1]
		parent.members = append(parent.members, s)
		open = append(open, s)
	}
	return open[0]
}

// A codeCutter cuts a document that has definitions. A function or a type gets a chunk of its own, so that a hit can
// say which it is. Constants, fields and the like share chunks with their neighbours.
type codeCutter struct {
	text   string
	size   int
	chunks []sdk.Range
}

func cutCode(doc sdk.Document, size int) []sdk.Range {
	c := &codeCutter{text: doc.Text, size: size}
	root := symbolTree(doc)
	c.divide(root.Range, root, true)
	return c.chunks
}

// add makes one chunk of a range that holds a symbol, or divides the range if it is too long. A type with methods is
// divided much sooner than a function, so that each method can be a hit of its own.
func (c *codeCutter) add(r sdk.Range, s *symbol) {
	limit := 2 * c.size
	if s.hasRoutines && !s.isRoutine {
		limit = c.size / 2
	}
	if c.fits(r, limit) {
		c.chunks = append(c.chunks, trim(c.text, r.Start, r.End))
		return
	}
	c.divide(r, s, false)
}

// divide cuts a range between the members of its symbol.
func (c *codeCutter) divide(r sdk.Range, s *symbol, isFile bool) {
	// The text after from has not been cut yet. The members in it, which will share chunks, are in shared.
	from := r.Start
	var shared []*symbol
	for _, member := range s.members {
		if !c.standsAlone(member, s) {
			shared = append(shared, member)
			continue
		}
		own := member.Range
		before := sdk.Range{Start: from, End: member.Start}
		// A bare opening, such as "class Tx:" or "impl Tx {", goes with the first member.
		if !isFile && from == r.Start && len(shared) == 0 && c.fits(before, c.size/10) {
			own.Start = from
		} else {
			c.addRun(before, shared, from > r.Start)
		}
		c.add(own, member)
		from = member.End
		shared = nil
	}
	c.addRun(sdk.Range{Start: from, End: r.End}, shared, from > r.Start)
}

// standsAlone reports whether a symbol gets a chunk of its own, rather than sharing one with its neighbours.
func (c *codeCutter) standsAlone(s, parent *symbol) bool {
	// In minified code, symbols share their lines.
	before := strings.TrimRight(c.text[max(s.Start-c.size, 0):s.Start], " \t")
	if before != "" && !strings.HasSuffix(before, "\n") {
		return false
	}
	// A small helper is part of the function that it is written in.
	if parent.isRoutine {
		return !c.fits(s.Range, c.size/4)
	}
	return s.isRoutine || len(s.members) > 0 || !c.fits(s.Range, c.size/4)
}

// addRun cuts the text between two symbols that have chunks of their own. If that text only closes what came before, as
// a lone "}" does, it is added to the previous chunk instead.
func (c *codeCutter) addRun(r sdk.Range, symbols []*symbol, mayJoin bool) {
	r = trim(c.text, r.Start, r.End)
	if r.Start == r.End {
		return
	}
	if mayJoin && len(symbols) == 0 && c.fits(r, c.size/5) && onlyCloses(c.text[r.Start:r.End]) {
		c.chunks[len(c.chunks)-1].End = r.End
		return
	}
	c.chunks = cutLines(c.chunks, c.text[:r.End], r.Start, symbols, c.size)
}

// fits reports whether a range has at most some number of characters.
func (c *codeCutter) fits(r sdk.Range, limit int) bool {
	return fits(c.text[r.Start:r.End], limit)
}

var labels = []string{"end", "private", "protected", "public"}

// onlyCloses reports whether a text has nothing but closing brackets, comments, directives and labels.
func onlyCloses(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isLabel := slices.Contains(labels, strings.TrimSuffix(line, ":"))
		if line != "" && !isLabel && !strings.ContainsAny(line[:1], "})];,/*#") {
			return false
		}
	}
	return true
}
