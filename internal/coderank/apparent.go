package coderank

import (
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/internal/corpus"
)

const (
	modifiers = `export|default|pub|public|private|protected|internal|static|final|abstract|open|override|suspend|` +
		`inline|data|sealed|case|async|const|enum|local|(?i:create|or replace)`
	declaringKeywords = `class|struct|interface|trait|enum|type|object|protocol|message|def|defp|defmodule|fn|fun|` +
		`func|sub|const|let|var|val|local|(?i:function|procedure|table|view)`
	// afterName tells a declaration from a line of a comment, such as "function returns nothing".
	afterName = `[\t ]*(?:[(=:{<\[;]|\r?$)|[\t ]+(?:extends|implements|do|AS)\b`
)

// declaration matches the keyword and the name in "fun parse(", "const limit =" or "CREATE TABLE users (".
var declaration = regexp.MustCompile(`(?m)^[\t ]*(?:(?:` + modifiers + `) +)*(` + declaringKeywords + `) +` +
	`(?:mut )?(?:\w+\.)*([\pL_$][\pL\pN_$-]*)(?:` + afterName + `)`)

// apparentMatches returns the passages of code in which a keyword seems to declare the query's name, the best first.
// It is the fallback, by a regular expression, for the definitions that the code loader misses: local variables, and
// anything in a language that it does not know.
func (q *Query) apparentMatches(passages []*Passage) []match {
	var all []match
	for _, p := range passages {
		if !p.IsCode() {
			continue
		}
		for line := range strings.Lines(p.Text()) {
			if !strings.Contains(line, q.Name.Text) {
				continue
			}
			found := declaration.FindStringSubmatch(line)
			if found != nil && found[2] == q.Name.Text {
				d := &corpus.Definition{Name: found[2], Kind: strings.ToLower(found[1])}
				all = append(all, q.match(*q.Name, p, d))
				break
			}
		}
	}
	slices.SortStableFunc(all, compareMatches)
	return all
}
