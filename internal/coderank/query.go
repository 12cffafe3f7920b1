// Package coderank has the rules by which source code ranks: definitions come first, a file's name counts, and tests
// and documentation move down. It reads no database, and leaves a ranking of prose as it is.
//
// Begin with [Query.Rank]. The rules are in weigh.go and definition.go, and their strengths in tuning.go.
package coderank

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/symbol"
)

var english = analysis.Lookup("english")

// Query is what a query's text says about the code that it is after.
type Query struct {
	// Name is set if the query is nothing but a name, or asks where one is defined.
	Name *symbol.Name
	// Mentions are the identifiers in any other query.
	Mentions []symbol.Name

	// words are folded, with identifiers taken apart and without stop words.
	words []word
	// wanted returns the roles that the query asks for. Most searches find no code, and so never ask.
	wanted func() []role
	// wantsDeclaration reports whether it asks for a type, a constant or the like, and not for what the code does.
	wantsDeclaration func() bool
}

func (q *Query) wants(r role) bool { return slices.Contains(q.wanted(), r) }

func rolesAskedFor(text string) (roles []role) {
	for r, asking := range askingFor {
		if asking.MatchString(text) {
			roles = append(roles, r)
		}
	}
	return roles
}

// A word is folded, and has its stem with it.
type word struct{ text, stem string }

func wordsOf(text string) (words []word) {
	for _, folded := range analysis.IdentifierWords(text) {
		if !english.IsStop(folded) {
			words = append(words, word{folded, english.Stem(folded)})
		}
	}
	return words
}

// maxMentions bounds the look-ups for one query.
const maxMentions = 4

// Parse reads a query.
func Parse(text string) *Query {
	text = strings.Join(strings.Fields(text), " ")
	q := &Query{
		words:            wordsOf(text),
		wanted:           sync.OnceValue(func() []role { return rolesAskedFor(text) }),
		wantsDeclaration: sync.OnceValue(func() bool { return askingForDeclaration.MatchString(text) }),
	}
	// A query with quotes asks for those very words, and a definition may lack them.
	if strings.ContainsAny(text, `"“”„`) {
		return q
	}
	if name, ok := nameIn(text); ok {
		q.Name = &name
		return q
	}
	for field := range strings.FieldsSeq(text) {
		name, ok := symbol.Parse(strings.TrimRight(field, ",;:?!."))
		if ok && !name.IsWord() && len(q.Mentions) < maxMentions {
			q.Mentions = append(q.Mentions, name)
		}
	}
	return q
}

// Names returns the names whose definitions are to be looked up.
func (q *Query) Names() []symbol.Name {
	if q.Name != nil {
		return []symbol.Name{*q.Name}
	}
	return q.Mentions
}

// These keywords declare something. The second kind are also English, as in "class schedule" and "type system".
var (
	codeKeywords    = strings.Fields("func fn def struct enum impl typedef const var #define")
	englishKeywords = strings.Fields("class function method type interface trait module namespace constant macro let " +
		"pub public private protected static async export void")
)

// whereDefined matches "where is X defined?" and "definition of X".
var whereDefined = regexp.MustCompile(`(?i)^(?:where is (?:the )?(.+) (?:defined|declared|implemented)|` +
	`(?:find )?(?:the )?(?:definition|declaration|implementation) of (?:the )?(.+?)|(.+) definition)\??$`)

// nameIn returns the name that a query consists of, apart from any keywords around it.
func nameIn(text string) (symbol.Name, bool) {
	match := whereDefined.FindStringSubmatch(text)
	if match != nil {
		text = strings.Join(match[1:], "")
	}
	isCodeKeyword := func(field string) bool { return slices.Contains(codeKeywords, field) }
	isKeyword := func(field string) bool { return isCodeKeyword(field) || slices.Contains(englishKeywords, field) }
	all := strings.Fields(text)
	fields := all
	for len(fields) > 1 && isKeyword(fields[0]) {
		fields = fields[1:]
	}
	isDeclared := slices.ContainsFunc(all[:len(all)-len(fields)], isCodeKeyword)
	// People also write "the Tx class".
	if len(fields) > 1 && isKeyword(fields[len(fields)-1]) {
		fields = fields[:len(fields)-1]
		if len(fields) > 1 && fields[0] == "the" {
			fields = fields[1:]
		}
	}

	name, ok := symbol.Parse(strings.Join(fields, " "))
	hasKeyword := len(fields) < len(all)
	hasCapital := name.Text != strings.ToLower(name.Text)
	name.IsMarked = name.IsMarked || isDeclared || hasKeyword && hasCapital
	return name, ok
}

// askingFor matches the queries that want passages of a role.
var askingFor = map[role]*regexp.Regexp{
	test:      regexp.MustCompile(`(?i)\b(tests?|tested|specs|benchmarks?|fixtures?)\b`),
	example:   regexp.MustCompile(`(?i)\b(examples?|samples?|demos?|tutorials?)\b`),
	generated: regexp.MustCompile(`(?i)\b(generated|vendor|vendored|third.party)\b`),
	documentation: regexp.MustCompile(`(?i)\b(docs?|documentation|documented|readme|guide|manual|tutorials?|` +
		`examples?|how to|(do|can|should) (i|we|you)|why)\b`),
	changelog: regexp.MustCompile(`(?i)\b(change ?log|change[sd]|release[sd]?|deprecated|v?\d+\.\d+)\b`),
}

var askingForDeclaration = regexp.MustCompile(
	`(?i)\b(types?|class(es)?|structs?|interfaces?|traits?|enums?|constants?|variables?|fields?|schemas?)\b`)
