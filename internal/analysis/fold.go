package analysis

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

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
		if r == softHyphen || unicode.Is(unicode.Variation_Selector, r) {
			continue
		}
		if !unicode.IsMark(r) {
			r = unicode.ToLower(r)
			base = r
		} else if hasOptionalMarks(base) {
			continue
		}
		if plain := respell(r); plain != "" {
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

// respell covers the letters that Unicode does not decompose.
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
	}
	return ""
}
