package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// normalizer is BERT's. It works on one character at a time, which keeps every
// token tied to its source. Full NFD would also reorder adjacent combining
// marks, but nearly all of those are accents, and are dropped.
type normalizer struct {
	clean, splitHan, stripAccents, lowercase bool
}

// normalize appends what r becomes: nothing, or up to four characters.
func (n normalizer) normalize(dst []rune, r rune) []rune {
	if n.clean && isInvisible(r) {
		return dst
	}
	if !n.stripAccents || r < utf8.RuneSelf || r == divesAkuruO {
		return n.appendCased(dst, r)
	}
	for _, part := range norm.NFD.String(string(r)) {
		if !isAccent(part) {
			dst = n.appendCased(dst, part)
		}
	}
	return dst
}

func (n normalizer) appendCased(dst []rune, r rune) []rune {
	switch {
	case !n.lowercase:
		return append(dst, r)
	case r == 'İ':
		// The one letter whose lower case is two characters in every language.
		return append(dst, 'i', '\u0307')
	}
	return append(dst, unicode.ToLower(r))
}

// ToLower is [strings.ToLower] as Hugging Face has it. Go lowers İ to one character, and Unicode to two.
func ToLower(text string) string { return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) }
