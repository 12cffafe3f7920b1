package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// class is the role of a rune in tokenizing.
type class uint8

const (
	separator class = iota
	letter          // or digit
	mark            // continues a word but cannot begin one
	unspaced        // a letter of a script that is written without spaces
	symbol          // such as an emoji
	raised          // a digit above the line: an exponent, or the number of a footnote
)

const softHyphen = '\u00ad'

// classAt returns the class and size of the rune at i. The end of text is a
// separator.
func classAt(text string, i int) (class, int) {
	if i >= len(text) {
		return separator, 0
	}
	c := text[i]
	if c < utf8.RuneSelf {
		if isDigit(c) || isASCIILetter(c) {
			return letter, 1
		}
		return separator, 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case r == '¹' || r == '²' || r == '³' || r == '⁰' || r >= '⁴' && r <= '⁹':
		return raised, size
	case unicode.IsLetter(r) || unicode.IsNumber(r):
		if isUnspaced(r) {
			return unspaced, size
		}
		return letter, size
	case unicode.IsMark(r) || r == softHyphen:
		return mark, size
	case r >= '☀' && r != utf8.RuneError && unicode.Is(unicode.So, r):
		// Below this lie box drawing and the like, which nobody searches for.
		return symbol, size
	}
	return separator, size
}

// isUnspaced reports whether a letter is of a script that is written without spaces. That includes Korean, which has
// spaces but glues particles to words.
func isUnspaced(r rune) bool {
	const firstThai = 0x0e00 // None of these scripts comes earlier.
	return r >= firstThai && (r == 'ー' || r == 'ｰ' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// characterEnd returns the end of the character at i, with all that combines
// with it.
func characterEnd(text string, i int) int {
	_, size := utf8.DecodeRuneInString(text[i:])
	end := i + max(size, norm.NFKC.NextBoundaryInString(text[i:], true))
	for {
		class, size := classAt(text, end)
		if class != mark {
			return end
		}
		end += size
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isASCIILetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// isCode reports whether word is a stop word written in capitals, such as IT or WHO, and so is probably a name.
func isCode(word string) bool {
	if len(word) < 2 || len(word) > 4 || strings.ContainsFunc(word, func(r rune) bool { return r < 'A' || r > 'Z' }) {
		return false
	}
	var lower [4]byte
	return stopWords()[string(appendFolded(lower[:0], word))] != 0
}

// maxDigitCuts is how often a word may go between letters and digits and still be cut into parts. One that does so more
// often is probably a hash, whose parts mean nothing.
const maxDigitCuts = 3

// appendCuts appends the offsets at which word changes case or goes between
// letters and digits: HTTP|Server, max|Conn, sha|256.
func appendCuts(cuts []int, word string) []int {
	var previous rune
	digitCuts := 0
	for i, r := range word {
		switch {
		case i == 0:
		case unicode.IsDigit(r) != unicode.IsDigit(previous):
			digitCuts++
			if digitCuts > maxDigitCuts {
				return cuts[:0]
			}
			cuts = append(cuts, i)
		case unicode.IsUpper(r):
			rest := word[i+utf8.RuneLen(r):]
			next, _ := utf8.DecodeRuneInString(rest)
			// The s of a plural starts no word, so APIs stays whole. VMs is too short to be stemmed, and is cut to VM.
			isPlural := rest == "s"
			if unicode.IsLower(previous) || unicode.IsLower(next) && !isPlural {
				cuts = append(cuts, i)
			} else if isPlural && i == 1 {
				cuts = append(cuts, len(word)-1)
			}
		}
		previous = r
	}
	return cuts
}
