// Package symbol matches the names that people type with the definitions in source code, and has the marks under
// which an index files those definitions.
package symbol

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
)

// Name is a name as it was typed, such as Tx.Commit.
type Name struct {
	// Qualifiers come before the name itself, outermost first: a type, a package or a variable.
	Qualifiers []string
	Text       string
	// IsMarked says that the writing shows it to be code, as do the brackets of "open()".
	IsMarked bool
}

var (
	// receiver matches the start of "(*Tx).Commit", and of "(tx *Tx) Commit".
	receiver = regexp.MustCompile(`^\((?:\w+ +)?\*?([\pL\pN_.]+)(?:\[.*?\])?\)[. ]*`)
	// typeArguments match those of "Vec<T>::new" and "List[T]".
	typeArguments = regexp.MustCompile(`([\pL\pN_])(?:<[\pL\pN_,:' <>]+>|\[[\pL\pN_, ]+\])`)
	// arguments match the end of "open(path, mode)".
	arguments = regexp.MustCompile(`\([^()]*\)[;:]?$`)
	separator = regexp.MustCompile(`::|->|[.#\\]`)
	// identifier also takes Ruby's empty? and name=, PHP's $this, C++'s ~Tx and operator==, and kebab-case.
	identifier = regexp.MustCompile(`^(?:[~@]*[\pL_$][\pL\pM\pN_$-]*[?!=]?|(?:operator *)?[-+*/%<>=!&|^~\[\]]+)$`)
)

// Parse reads a text that is nothing but a name, in the notation of any common language.
func Parse(text string) (Name, bool) {
	bare := strings.Trim(text, "`")
	bare = receiver.ReplaceAllString(bare, "$1.")
	bare = typeArguments.ReplaceAllString(bare, "$1")
	bare = arguments.ReplaceAllString(bare, "")
	parts := slices.DeleteFunc(separator.Split(bare, -1), func(part string) bool { return part == "" })
	if len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool { return !identifier.MatchString(part) }) {
		return Name{}, false
	}
	last := len(parts) - 1
	return Name{Qualifiers: parts[:last], Text: parts[last], IsMarked: bare != text}, true
}

// String joins the qualifiers and the name with dots.
func (n Name) String() string {
	return strings.Join(append(slices.Clip(n.Qualifiers), n.Text), ".")
}

// IsWord reports whether prose would write the name the same way, as it does budget, Install and well-known.
func (n Name) IsWord() bool {
	if n.IsMarked || len(n.Qualifiers) > 0 {
		return false
	}
	isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }
	for word := range strings.SplitSeq(strings.TrimRight(n.Text, "?!"), "-") {
		if strings.ContainsFunc(word, isNoLetter) || len(analysis.IdentifierWords(word)) != 1 {
			return false
		}
	}
	return true
}

// Spelling says how nearly a name is written like a definition's. A greater one is nearer.
type Spelling int

const (
	// Different is no match.
	Different Spelling = iota
	// Partial is two or more of the words in a row: FromSecondMeta for getPageSizeFromSecondMeta.
	Partial
	// Restyled has the same letters in another case style: create_store for createStore.
	Restyled
	// Exact is the same.
	Exact
)

// SpellingOf compares the name, without its qualifiers, with a definition's.
func (n Name) SpellingOf(defined string) Spelling {
	if withoutSpaces(n.Text) == withoutSpaces(defined) {
		return Exact
	}
	typedWords := analysis.IdentifierWords(n.Text)
	definedWords := analysis.IdentifierWords(defined)
	if len(typedWords) > 0 && strings.Join(typedWords, "") == strings.Join(definedWords, "") {
		return Restyled
	}
	for i := 0; len(typedWords) > 1 && i+len(typedWords) <= len(definedWords); i++ {
		if slices.Equal(typedWords, definedWords[i:i+len(typedWords)]) {
			return Partial
		}
	}
	return Different
}

// Qualification says how well the name's qualifiers fit a definition in a file. Each adds 2 if it is an enclosing
// name, and 1 if it names the file or one of its folders, as packages and modules do.
func (n Name) Qualification(d *corpus.Definition, source string) (fit int) {
	for _, qualifier := range n.Qualifiers {
		isIt := func(name string) bool { return keyOf(name) == keyOf(qualifier) }
		switch {
		case slices.ContainsFunc(d.Scope, isIt):
			fit += 2
		case slices.ContainsFunc(modulesOf(source), isIt):
			fit++
		}
	}
	return fit
}

// FileName returns the name of a source's file, without its extensions.
func FileName(source string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(path.Base(source), "."), ".")
	return name
}

// modulesOf returns the names of a source's file and of the folders nearest to it.
func modulesOf(source string) []string {
	const maxFolders = 4
	folders := strings.Split(source, "/")
	folders = folders[:len(folders)-1]
	return append(folders[max(0, len(folders)-maxFolders):], FileName(source))
}

// keyOf returns what all case styles of a name have in common.
func keyOf(name string) string { return strings.Join(analysis.IdentifierWords(name), "") }

// withoutSpaces makes "operator ==" and "operator==" the same.
func withoutSpaces(name string) string { return strings.Join(strings.Fields(name), "") }
