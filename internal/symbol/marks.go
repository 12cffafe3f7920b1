package symbol

import (
	"slices"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
)

// Marks are stored, so a change to them needs a new version of the segment format. Each starts with one of these.
// No word of a text has a space inside, so no mark is a word.
const (
	exactMark = "is "
	keyMark   = "like "
	// pairMark comes before two neighbouring words of a name.
	pairMark   = "has "
	scopeMark  = "in "
	moduleMark = "from "
	// sourceMark stands alone, for a definition that is in no test, example or generated file.
	sourceMark = "role source"
)

// These bound a mark's bytes, and the words and qualifiers of a name that are looked up.
const maxMark, mostWords = 100, 8

func mark(kind, text string) string { return corpus.Shorten(kind+text, maxMark) }

// Marks returns those of a chunk, without repeats. A chunk that defines nothing has none.
func Marks(doc *corpus.Document, chunk *corpus.Chunk) []string {
	if len(chunk.Defines) == 0 {
		return nil
	}
	var marks []string
	for _, d := range chunk.Defines {
		marks = append(marks, mark(exactMark, withoutSpaces(d.Name)), mark(keyMark, keyOf(d.Name)))
		marks = append(marks, pairMarks(analysis.IdentifierWords(d.Name))...)
		for _, name := range d.Scope {
			marks = append(marks, mark(scopeMark, keyOf(name)))
		}
	}
	for _, name := range modulesOf(doc.Source) {
		marks = append(marks, mark(moduleMark, keyOf(name)))
	}
	if role, _ := doc.Metadata["role"].(string); role == "" || role == "source" {
		marks = append(marks, sourceMark)
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

func pairMarks(words []string) (marks []string) {
	for i := 1; i < len(words); i++ {
		marks = append(marks, mark(pairMark, words[i-1]+"-"+words[i]))
	}
	return marks
}

// Lookup returns how to find the chunks that may define the name. However many there are, those come first that
// have the whole name, then the right qualifiers, then the exact spelling, and then that are in no test.
func (n Name) Lookup() *corpus.Lookup {
	const whole, scope, module, exact, pair, source = 1 << 12, 1 << 7, 1 << 6, 1 << 5, 2, 1
	lookup := &corpus.Lookup{
		Needed:    []corpus.Mark{{Term: mark(exactMark, withoutSpaces(n.Text)), Weight: exact}},
		Preferred: []corpus.Mark{{Term: sourceMark, Weight: source}},
	}
	words := analysis.IdentifierWords(n.Text)
	if len(words) > 0 {
		lookup.Needed = append(lookup.Needed, corpus.Mark{Term: mark(keyMark, keyOf(n.Text)), Weight: whole})
	}
	for _, term := range pairMarks(words[:min(len(words), mostWords)]) {
		lookup.Needed = append(lookup.Needed, corpus.Mark{Term: term, Weight: pair})
	}
	for _, qualifier := range n.Qualifiers[max(0, len(n.Qualifiers)-mostWords):] {
		lookup.Preferred = append(lookup.Preferred,
			corpus.Mark{Term: mark(scopeMark, keyOf(qualifier)), Weight: scope},
			corpus.Mark{Term: mark(moduleMark, keyOf(qualifier)), Weight: module},
		)
	}
	return lookup
}
