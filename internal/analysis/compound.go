package analysis

import (
	"strings"
	"unicode/utf8"
)

// minCompoundPart is the fewest letters in each part of a compound. Anything shorter is more often a prefix or an
// ending than a word.
const minCompoundPart = 4

// CompoundRoot returns the letters that every compound of a word has. It is empty if the word forms no compounds.
func (l *Language) CompoundRoot(word string) string {
	if !l.compounding || !IsPlain(word) || l.IsStop(word) {
		return ""
	}
	stem := l.Stem(word)
	if utf8.RuneCountInString(stem) < minCompoundPart {
		return ""
	}
	return stem
}

// IsCompoundOf reports whether a folded word begins or ends with another, as "hausratversicherung" does with
// "hausrat" and "versicherungen".
func (l *Language) IsCompoundOf(compound, word string) bool {
	root := l.CompoundRoot(word)
	if root == "" || !IsPlain(compound) {
		return false
	}
	stem := l.Stem(compound)
	rest, found := strings.CutSuffix(stem, root)
	if !found && stem != root {
		rest, found = strings.CutPrefix(compound, word)
	}
	return found && utf8.RuneCountInString(rest) >= minCompoundPart
}

// CompoundParts returns the beginnings and the ends that a folded word may be made of, the longest first.
// A beginning may end in the s or n that joins it, which stemming removes.
func (l *Language) CompoundParts(word string) (beginnings, ends []string) {
	if l.CompoundRoot(word) == "" {
		return nil, nil
	}
	letters := []rune(word)
	for cut := minCompoundPart; cut <= len(letters)-minCompoundPart; cut++ {
		beginning := string(letters[:len(letters)-cut])
		if l.CompoundRoot(beginning) != "" {
			beginnings = append(beginnings, beginning)
		}
		end := string(letters[cut:])
		if l.CompoundRoot(end) != "" {
			ends = append(ends, end)
		}
	}
	return beginnings, ends
}
