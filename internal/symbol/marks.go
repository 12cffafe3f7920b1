package symbol

import (
	"slices"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
)

// Marks are stored, so a change to them needs a new version of the segment format. Each starts with one of these.
// No word of a text has a space inside, so no mark is a word.
const (
	// exactMark comes before a name as it is spelt, and keyMark before what all its case styles have in common.
	exactMark = "is "
	keyMark   = "like "
	// pairMark comes before two neighbouring words of a name.
	pairMark = "has "
	// scopeMark comes before an enclosing name, and moduleMark before that of the file or of a folder.
	scopeMark  = "in "
	moduleMark = "from "
	// sourceMark stands alone, for a definition that is in no test, example or generated file.
	sourceMark = "role source"
)

const (
	// maxMark bounds a mark's bytes.
	maxMark = 100
	// maxWords bounds the words and the qualifiers of a name that are looked up.
	maxWords = 8
)

// These are the weights of marks in a look-up. They are far apart, so that they rank by one criterion after another.
const (
	keyWeight    = 1 << 12
	scopeWeight  = 1 << 7
	moduleWeight = 1 << 6
	exactWeight  = 1 << 5
	pairWeight   = 2
	sourceWeight = 1
)

func mark(kind, text string) string { return corpus.Shorten(kind+text, maxMark) }

// Marks returns the marks of a chunk, without repeats. A chunk that defines nothing has none.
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
	role, _ := doc.Metadata["role"].(string)
	if role == "" || role == "source" {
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
	lookup := &corpus.Lookup{
		Needed:    []corpus.Mark{{Term: mark(exactMark, withoutSpaces(n.Text)), Weight: exactWeight}},
		Preferred: []corpus.Mark{{Term: sourceMark, Weight: sourceWeight}},
	}
	words := analysis.IdentifierWords(n.Text)
	if len(words) > 0 {
		lookup.Needed = append(lookup.Needed, corpus.Mark{Term: mark(keyMark, keyOf(n.Text)), Weight: keyWeight})
	}
	for _, term := range pairMarks(words[:min(len(words), maxWords)]) {
		lookup.Needed = append(lookup.Needed, corpus.Mark{Term: term, Weight: pairWeight})
	}
	for _, qualifier := range n.Qualifiers[max(0, len(n.Qualifiers)-maxWords):] {
		lookup.Preferred = append(lookup.Preferred,
			corpus.Mark{Term: mark(scopeMark, keyOf(qualifier)), Weight: scopeWeight},
			corpus.Mark{Term: mark(moduleMark, keyOf(qualifier)), Weight: moduleWeight},
		)
	}
	return lookup
}
