// Package glossary is the stock expander, which searches for a team's jargon and for what it stands for.
package glossary

import (
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/sdk"
)

// Expander returns the "glossary" expander.
func Expander() sdk.Expander {
	return sdk.Expander{
		Info: sdk.Info{
			Name:        "glossary",
			Version:     "1",
			Description: "Also searches for the other names of the terms in a query.",
			Settings: []sdk.Setting{
				{
					Name: "terms", Type: sdk.Strings,
					Description: `Names for one thing, such as "PTO = paid time off = leave".`,
				},
				{
					Name: "weight", Type: sdk.Number, Default: 0.95, Range: []float64{0.01, 1},
					Description: "What a hit for another name counts, against 1 for the query as it was typed.",
				},
			},
		},
		Expand: expand,
	}
}

// A mention is a name in a query, and the others that mean the same.
type mention struct {
	start, end int // in runes
	others     []string
}

func expand(settings sdk.Settings, query string) (alternatives []sdk.Alternative, _ error) {
	entries, err := parse(settings.Strings("terms"))
	if err != nil {
		return nil, err
	}
	runes := []rune(query)
	mentions := findMentions(runes, entries)
	count := 0
	for _, m := range mentions {
		count = max(count, len(m.others))
	}

	// The first alternative has each term's first other name, the second its second, and so on.
	for n := range count {
		alternative := sdk.Alternative{Query: reword(runes, mentions, n), Weight: settings.Float("weight")}
		alternatives = append(alternatives, alternative)
	}
	return alternatives, nil
}

func parse(terms []string) (entries [][]string, _ error) {
	for _, term := range terms {
		var names []string
		for name := range strings.SplitSeq(term, "=") {
			names = append(names, strings.Join(strings.Fields(name), " "))
		}
		if len(names) < 2 || slices.Contains(names, "") {
			return nil, sdk.Errorf(sdk.InvalidSettings, `the term %q is not of the form "PTO = paid time off"`, term)
		}
		entries = append(entries, names)
	}
	return entries, nil
}

// findMentions takes the longest name at each place. It leaves alone what the query has in quotes.
func findMentions(query []rune, entries [][]string) (mentions []mention) {
	isQuoted := false
	for at := 0; at < len(query); at++ {
		if strings.ContainsRune(`"“”„`, query[at]) {
			isQuoted = !isQuoted
		}
		if isQuoted || !isBoundary(query, at) {
			continue
		}
		found := mentionAt(query, at, entries)
		if found.others != nil {
			mentions = append(mentions, found)
			at = found.end - 1
		}
	}
	return mentions
}

func mentionAt(query []rune, start int, entries [][]string) mention {
	found := mention{start: start}
	for _, names := range entries {
		for i, name := range names {
			end := endOf(name, query, start)
			if end > found.end {
				found = mention{start: start, end: end}
			}
			// Two entries may give one name different meanings.
			if end > 0 && end == found.end {
				found.others = slices.Concat(found.others, names[:i], names[i+1:])
			}
		}
	}
	return found
}

// endOf returns the end of a name, with any plural "s", if the query has that name at start. Otherwise it returns zero.
func endOf(name string, query []rune, start int) int {
	// A name of two letters must match in case, since "it" and "us" are not IT and US.
	const shortestInAnyCase = 3
	at := start
	for _, r := range name {
		switch {
		case at == len(query):
			return 0
		case r == query[at], r == ' ' && query[at] == '-', r == '-' && query[at] == ' ':
		case len(name) < shortestInAnyCase || unicode.ToLower(r) != unicode.ToLower(query[at]):
			return 0
		}
		at++
	}
	if at < len(query) && query[at] == 's' && isBoundary(query, at+1) {
		at++
	}
	if !isBoundary(query, at) {
		return 0
	}
	return at
}

// isBoundary reports whether a word can start or end at a place.
func isBoundary(query []rune, at int) bool {
	joins := func(r rune) bool { return chars.InWord(r) && !chars.CJK(r) }
	return at == 0 || at == len(query) || !joins(query[at-1]) || !joins(query[at])
}

func reword(query []rune, mentions []mention, n int) string {
	var out strings.Builder
	copied := 0
	for _, m := range mentions {
		out.WriteString(string(query[copied:m.start]))
		out.WriteString(m.others[min(n, len(m.others)-1)])
		copied = m.end
	}
	return out.String() + string(query[copied:])
}
