package compose

import (
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/decode"
)

// Squeeze puts text on one line, with single spaces.
func Squeeze(text string) string {
	if IsSqueezed(text) {
		return text
	}
	return strings.Join(strings.Fields(clean(text)), " ")
}

// IsSqueezed is a quick test for text that [Squeeze] would not change. It is false of some such texts too.
func IsSqueezed(s string) bool {
	for i, r := range s {
		if !isOrdinary(r) || r == ' ' && (i == 0 || i == len(s)-1 || s[i+1] == ' ') {
			return false
		}
	}
	return true
}

// isOrdinary is true within the ranges that have the common scripts, and neither invisible characters nor any
// space but the plain one. As Wasm, asking package unicode about each character would take most of a table's time.
func isOrdinary(r rune) bool {
	return r >= ' ' && r <= '~' || r >= '®' && r < '\u1680' || r > '\u3000' && r <= '\ud7ff' ||
		r >= '¡' && r <= '¬' || r == '€'
}

func isClean(s string) bool {
	for _, r := range s {
		if !isOrdinary(r) && r != '\n' {
			return false
		}
	}
	return true
}

// clean leaves valid UTF-8, without the characters that nobody sees and that would split words.
func clean(text string) string {
	if isClean(text) {
		return strings.TrimRight(text, " \t\n")
	}
	text = decode.WithoutColours(strings.ReplaceAll(text, "\r\n", "\n"))
	return strings.TrimRight(strings.Map(cleanRune, text), " \t\n")
}

func cleanRune(r rune) rune {
	const softHyphen, zeroWidthSpace, byteOrderMark, noBreakSpace = '\u00ad', '\u200b', '\ufeff', '\u00a0'
	switch {
	case r >= ' ' && r <= '~' || r == '\n' || r == '\t':
		return r
	case r == softHyphen || r == zeroWidthSpace || r == byteOrderMark:
		return -1
	case r == noBreakSpace || unicode.IsControl(r):
		return ' '
	}
	return r
}
