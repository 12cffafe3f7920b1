package rerankers

import (
	"slices"
	"strings"
	"unicode"
)

// maxWords bounds the work that a long query or title can cause.
const maxWords = 64

var stopWords = strings.Fields("a about an and are as at be by can do does for from how i in is it my of on or our " +
	"that the this to was we what when where which who why with you your")

// wordsOf returns the distinct words of a name or a query, in lower case. It
// splits camelCase, and takes scripts without spaces a character at a time.
func wordsOf(text string) (words []string) {
	start, previous := -1, rune(0)
	end := func(at int) {
		if start < 0 {
			return
		}
		word := strings.ToLower(text[start:at])
		if start = -1; len(words) < maxWords && !slices.Contains(stopWords, word) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	for at, r := range text {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if !inWord || unspaced(r) || unspaced(previous) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			end(at)
		}
		if previous = r; inWord && start < 0 {
			start = at
		}
	}
	end(len(text))
	return words
}

func unspaced(r rune) bool {
	return r >= 0x3000 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// alike takes two words for forms of one if they differ only in a short ending.
// That is cruder than a stemmer, and needs to know no language.
func alike(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	same := 0
	for same < len(a) && a[same] == b[same] {
		same++
	}
	switch {
	case same == len(b):
		return true
	case same < 3:
		return false
	case strings.ContainsAny(b, "0123456789"):
		return false
	case same == 3:
		return len(a) == 3 && b[same:] == "s"
	}
	spare := 1
	if same >= 6 { // a long stem is seldom shared by chance
		spare = 2
	}
	return same > 3 && len(a)-same <= spare && len(b)-same <= 4
}
