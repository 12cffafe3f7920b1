// Package script tells apart the writing systems that plugins treat differently.
package script

import "unicode"

// Comparing with these first keeps most text away from the slower tables of package unicode.
const (
	firstHangul = 0x1100
	firstHan    = 0x2E80
)

// Unspaced reports whether r is Chinese or Japanese, which put no spaces
// between words.
func Unspaced(r rune) bool {
	const longVowelMark = 'ー' // It is used only with kana, though Unicode gives it no script.
	return r >= firstHan && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r == longVowelMark)
}

// CJK reports whether r is Chinese, Japanese or Korean. Korean has spaces, but
// joins its particles to the words before them.
func CJK(r rune) bool {
	return Unspaced(r) || r >= firstHangul && unicode.Is(unicode.Hangul, r)
}
