// Package script tells apart the writing systems that plugins treat differently.
package script

import "unicode"

// Unspaced reports whether r is Chinese or Japanese, which put no spaces
// between words.
func Unspaced(r rune) bool {
	const longVowelMark = 'ー' // used only with kana, though Unicode files it under no script
	return r >= 0x2E80 && (unicode.Is(unicode.Han, r) || unicode.Is(unicode.Hiragana, r) ||
		unicode.Is(unicode.Katakana, r) || r == longVowelMark)
}

// CJK reports whether r is Chinese, Japanese or Korean. Korean has spaces, but
// joins its particles to the words before them.
func CJK(r rune) bool {
	return Unspaced(r) || r >= 0x1100 && unicode.Is(unicode.Hangul, r)
}
