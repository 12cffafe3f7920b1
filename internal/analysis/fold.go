package analysis

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tatweel only stretches an Arabic word.
const tatweel = '\u0640'

// appendFolded appends s in lower case, without accents, and with ligatures and
// full-width forms spelt plainly.
func appendFolded(dst []byte, s string) []byte {
	start := len(dst)
	for i := range len(s) {
		c := s[i]
		if c >= utf8.RuneSelf {
			return appendFoldedUnicode(dst[:start], s)
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}

func appendFoldedUnicode(dst []byte, s string) []byte {
	folded := make([]byte, 0, maxToken)
	var base rune
	for _, r := range norm.NFKD.String(s) {
		if r == softHyphen || r == tatweel || unicode.Is(unicode.Variation_Selector, r) {
			continue
		}
		if !unicode.IsMark(r) {
			r = unicode.ToLower(r)
			base = r
		} else if hasOptionalMarks(base) {
			continue
		}
		plain := respell(r)
		if plain != "" {
			folded = append(folded, plain...)
		} else {
			folded = utf8.AppendRune(folded, r)
		}
	}
	return append(dst, norm.NFC.Bytes(folded)...)
}

// hasOptionalMarks reports whether people leave out the marks on a letter. In
// other scripts a mark makes another letter or is a vowel, as in й, が and कि.
func hasOptionalMarks(r rune) bool {
	const cyrillicE = '\u0435'
	return r < utf8.RuneSelf || r == cyrillicE ||
		unicode.In(r, unicode.Latin, unicode.Greek, unicode.Arabic, unicode.Hebrew)
}

// respell returns the plain spelling of a letter or digit that Unicode does not decompose, or "" for any other.
func respell(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'þ':
		return "th"
	case 'ø':
		return "o"
	case 'đ', 'ð':
		return "d"
	case 'ł':
		return "l"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	// Persian and Urdu keyboards have their own kaf, yeh and heh, and texts mix them with the Arabic ones.
	case '\u06a9':
		return "\u0643"
	case '\u06cc':
		return "\u064a"
	case '\u06c1', '\u06d5':
		return "\u0647"
	}
	// These are the zeros of the Arabic, Persian and Devanagari digits.
	for _, zero := range [...]rune{'\u0660', '\u06f0', '\u0966'} {
		if zero <= r && r <= zero+9 {
			return string('0' + r - zero)
		}
	}
	return ""
}
