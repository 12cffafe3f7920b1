package rerankers

import (
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/chars"
)

// maxWords bounds the work that a long query or title can cause.
const maxWords = 64

var stopWords = strings.Fields("a about an and are as at be by can do does for from how i in is it my of on or our " +
	"that the this to was we what when where which who why with you your")

// wordsOf returns the distinct words of a name or a query, in lower case. It
// splits camelCase, and takes scripts without spaces a character at a time.
func wordsOf(text string) (words []string) {
	start := -1 // This is where the current word starts, or -1 between words.
	var previous rune
	endWord := func(at int) {
		if start < 0 {
			return
		}
		word := strings.ToLower(text[start:at])
		start = -1
		if len(words) < maxWords && !slices.Contains(stopWords, word) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	for at, r := range text {
		inWord := chars.InWord(r) || unicode.IsMark(r)
		isCamelHump := unicode.IsUpper(r) && unicode.IsLower(previous)
		if !inWord || unspaced(r) || unspaced(previous) || isCamelHump {
			endWord(at)
		}
		previous = r
		if inWord && start < 0 {
			start = at
		}
	}
	endWord(len(text))
	return words
}

func unspaced(r rune) bool {
	return r >= 0x3000 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// haveSameStem reports whether two words differ only in a short ending, as "rotate" and "rotating" do.
// That is cruder than a stemmer, and needs to know no language.
func haveSameStem(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	stem := 0
	for stem < len(a) && a[stem] == b[stem] {
		stem++
	}

	const shortestStem, longStem, longestEnding = 3, 6, 4
	switch {
	case a == b:
		return true
	case stem < shortestStem, strings.ContainsAny(b, "0123456789"):
		return false
	case stem == shortestStem: // "keys" is a form of "key", but "card" is none of "car".
		return b == a+"s"
	}
	// The shorter word may have an ending too. A long stem is seldom shared by chance, and so allows a longer one.
	shorterEnding := 1
	if stem >= longStem {
		shorterEnding = 2
	}
	return len(a)-stem <= shorterEnding && len(b)-stem <= longestEnding
}
