// Package chars has the tests of characters and short texts that several plugins need.
package chars

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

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

// IsDigit reports whether a byte is an ASCII digit.
func IsDigit(c byte) bool { return c >= '0' && c <= '9' }

// IsAlphanumeric reports whether a byte is an ASCII letter or digit.
func IsAlphanumeric(c byte) bool { return IsDigit(c) || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }

// InWord reports whether r is a letter or a digit of any script.
func InWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// IsFigure is true of numbers, amounts and dates that are written without letters, such as "$1,204" and "1/3/24".
func IsFigure(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit) && !strings.ContainsFunc(text, unicode.IsLetter)
}

// First returns the first character of a text, or U+FFFD if the text is empty.
func First(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// Last returns the last character of a text, or U+FFFD if the text is empty.
func Last(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// Prefix returns at most n bytes from the start of a text. It leaves out a character that would be cut in two.
func Prefix(text string, n int) string { return strings.ToValidUTF8(text[:min(len(text), n)], "") }
