package hash

import (
	"unicode"

	"github.com/anole/anole/plugins/internal/chars"
)

// The constants of FNV-1a, which is applied here to characters, not bytes.
const (
	fnvOffset uint64 = 14695981039346656037
	fnvPrime  uint64 = 1099511628211
)

func extend(h uint64, r rune) uint64 { return (h ^ uint64(r)) * fnvPrime }

// finish spreads FNV's weak low bits, from which the sign and the dimension come.
func finish(h uint64) uint64 {
	const goldenRatio = 0x9E3779B97F4A7C15 // This is the usual multiplier of Fibonacci hashing.
	h = (h ^ h>>32) * goldenRatio
	return h ^ h>>32
}

func hashString(s string) uint64 {
	h := fnvOffset
	for _, r := range s {
		h = extend(h, r)
	}
	return finish(h)
}

// forEachWord calls use with the hash of each case-folded word. In Chinese, Japanese and Korean each pair of
// neighbouring characters is a word, as is a lone one.
func forEachWord(text string, use func(hash uint64)) {
	// word is the hash of the word so far. It has yet to be used if isPending is true.
	word := fnvOffset
	isPending := false
	// previousCJK is the previous character if that was Chinese, Japanese or Korean, and otherwise zero.
	var previousCJK rune
	endWord := func() {
		if isPending {
			use(finish(word))
		}
		word = fnvOffset
		isPending = false
		previousCJK = 0
	}
	for _, r := range text {
		isCJK := chars.CJK(r)
		switch {
		case isCJK && previousCJK != 0:
			use(finish(extend(extend(fnvOffset, previousCJK), r)))
			isPending = false
			previousCJK = r
		case isCJK:
			endWord()
			word = extend(word, r)
			isPending = true
			previousCJK = r
		case inWord(r):
			if previousCJK != 0 {
				endWord()
			}
			word = extend(word, unicode.ToLower(unicode.ToUpper(r)))
			isPending = true
		default:
			endWord()
		}
	}
	endWord()
}

func inWord(r rune) bool {
	return chars.InWord(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Mn, unicode.Mc)
}
