package coderank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/symbol"
)

// A match is a definition that a name may mean.
type match struct {
	passage       *Passage
	definition    *corpus.Definition
	spelling      symbol.Spelling
	qualification int
	// isPenalised is set if the definition is in a test or the like, and the query does not ask for that.
	isPenalised bool
	// namesFile is set if the file is named after the definition.
	namesFile bool
}

func (q *Query) match(name symbol.Name, p *Passage, d *corpus.Definition) match {
	return match{
		passage:       p,
		definition:    d,
		spelling:      name.SpellingOf(d.Name),
		qualification: name.Qualification(d, p.Source),
		isPenalised:   q.penaltyOf(p.role) > 0,
		namesFile:     name.SpellingOf(symbol.FileName(p.Source)) >= symbol.Restyled,
	}
}

// matches returns the best definition of a name in each passage that has one, with the best of all first.
func (q *Query) matches(name symbol.Name, passages []*Passage) []match {
	var all []match
	for _, p := range passages {
		var own []match
		for i := range p.Chunk.Defines {
			d := &p.Chunk.Defines[i]
			spelling := name.SpellingOf(d.Name)
			// Plain words such as "page-size" are too easily a piece of some longer name, so only an identifier such as
			// pageSize may match partly.
			if spelling == symbol.Different || spelling == symbol.Partial && (name.IsWord() || partialNames == 0) {
				continue
			}
			own = append(own, q.match(name, p, d))
		}
		if own != nil {
			all = append(all, slices.MinFunc(own, compareMatches))
		}
	}
	slices.SortStableFunc(all, compareMatches)
	return all
}

// compareFit puts first the definition that the typed name fits better.
func compareFit(a, b match) int {
	return cmp.Or(
		trueFirst(a.spelling > symbol.Partial, b.spelling > symbol.Partial),
		cmp.Compare(b.qualification, a.qualification),
		cmp.Compare(b.spelling, a.spelling),
		trueFirst(!a.isPenalised, !b.isPenalised),
	)
}

// compareMatches breaks the ties of [compareFit] by what people more often look for.
func compareMatches(a, b match) int {
	return cmp.Or(
		compareFit(a, b),
		trueFirst(!a.definition.Secondary, !b.definition.Secondary),
		cmp.Compare(classOf(a.definition), classOf(b.definition)),
		// Of partial matches, the shortest has the least that was not typed.
		cmp.Compare(len(a.definition.Name), len(b.definition.Name)),
		trueFirst(a.namesFile, b.namesFile),
		cmp.Compare(len(a.definition.Scope), len(b.definition.Scope)),
		// The longer definition wins, because the shorter one is often only a wrapper that calls it.
		cmp.Compare(b.definition.Lines[1]-b.definition.Lines[0], a.definition.Lines[1]-a.definition.Lines[0]),
		cmp.Compare(b.passage.Score, a.passage.Score),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// A class is a group of the kinds that loaders give to definitions. The more important come first.
type class int

const (
	typeClass class = iota
	functionClass
	// otherClass has modules and macros, and the kinds that are not known here.
	otherClass
	valueClass
)

var (
	typeKinds     = strings.Fields("class struct interface trait enum type union record")
	functionKinds = strings.Fields("function method constructor")
	valueKinds    = strings.Fields("variable constant static field property attribute enumerator " +
		"const let var val local")
)

func classOf(d *corpus.Definition) class {
	switch {
	case slices.Contains(typeKinds, d.Kind):
		return typeClass
	case slices.Contains(functionKinds, d.Kind):
		return functionClass
	case slices.Contains(valueKinds, d.Kind):
		return valueClass
	}
	return otherClass
}

// definitionsToPin returns the definitions that come first for a query that is a name, if there are any.
func (q *Query) definitionsToPin(passages []*Passage) []match {
	if q.Name == nil {
		return nil
	}
	matches := q.matches(*q.Name, passages)
	if len(matches) == 0 || matches[0].spelling == symbol.Partial {
		matches = append(q.apparentMatches(passages), matches...)
	}
	return q.fittest(matches)
}

// fittest keeps the first of some sorted matches, as far as they fit the query's name equally well.
func (q *Query) fittest(matches []match) []match {
	if len(matches) == 0 || definitionsFirst == 0 {
		return nil
	}
	best := matches[0]
	// A query such as config.yaml or example.com is no qualified name, unless its qualifier fits the definition.
	// One such as bolt.Open is, even if "bolt" is in no path, because of its capital.
	last := symbol.Name{Text: q.Name.Text, IsMarked: q.Name.IsMarked}
	mayBeFileOrHost := len(q.Name.Qualifiers) > 0 && last.IsWord() && last.Text == strings.ToLower(last.Text)
	if mayBeFileOrHost && best.qualification == 0 {
		return nil
	}
	matches = slices.DeleteFunc(matches, func(m match) bool { return compareFit(m, best) != 0 })
	matches = leadWithOverload(matches)
	return matches[:min(len(matches), maxPinned)]
}

// leadWithOverload moves the first signature of an overloaded function in TypeScript ahead of its body, which is
// the first match. The signatures have the documentation, and callers cannot see the body's own.
func leadWithOverload(matches []match) []match {
	body := matches[0]
	if body.passage.Metadata["language"] != "typescript" || classOf(body.definition) != functionClass {
		return matches
	}
	first := 0
	for i, m := range matches {
		isSibling := m.passage.Source == body.passage.Source && slices.Equal(m.definition.Scope, body.definition.Scope)
		if isSibling && m.definition.Secondary && m.definition.Line < matches[first].definition.Line {
			first = i
		}
	}
	signature := matches[first]
	return slices.Insert(slices.Delete(matches, first, first+1), 0, signature)
}

// DefinedName returns how the query's name is spelt where some passages define it, or "" if they do not.
func (q *Query) DefinedName(passages []*Passage) string {
	if q.Name == nil {
		return ""
	}
	for _, p := range passages {
		p.role = roleOf(p, true)
	}
	fittest := q.fittest(q.matches(*q.Name, passages))
	if len(fittest) == 0 {
		return ""
	}
	return fittest[0].definition.Name
}
