package lookup

import (
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/filter"
)

// documentsWithin returns, in order, the keys of the documents that a pattern such as "pack.zip#notes/*.md" names
// within a file. It returns nil if it names none.
func documentsWithin(db backend.Reader, policy *access.Policy, pattern string) (keys []uint64, _ error) {
	for at, c := range pattern {
		if c != '#' {
			continue
		}
		f, err := db.File(sourceFilter(policy, pattern[:at]))
		if err != nil {
			return nil, err
		}
		if hasDocuments(f) {
			return documentsMatching(db, f, pattern[at+1:])
		}
	}
	return nil, nil
}

func documentsMatching(db backend.Reader, f *backend.File, pattern string) (keys []uint64, _ error) {
	entries, err := backend.Entries(db, f)
	if err != nil {
		return nil, err
	}
	// A part that holds others counts as a folder, so that "inner.zip" also fits inner.zip#notes.md.
	asPath := strings.NewReplacer("#", "/").Replace
	matcher, err := filter.Compile(corpus.Filter{Source: asPath(pattern)})
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		key := corpus.KeyInFile(string(entry.DocID), string(entry.Source))
		if key != "" && matcher.Match(corpus.Attributes{Source: asPath(key)}) {
			keys = append(keys, entry.Key)
		}
	}
	slices.Sort(keys)
	return keys, nil
}

// Admits reports whether a document is among those that the filter names within files.
func (n *Narrowing) Admits(key uint64) bool {
	_, isOnly := slices.BinarySearch(n.Only, key)
	_, isExcepted := slices.BinarySearch(n.Except, key)
	return (n.Only == nil || isOnly) && !isExcepted
}
