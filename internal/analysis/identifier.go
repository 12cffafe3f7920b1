package analysis

import (
	"strings"
	"unicode"
)

// IdentifierWords returns the folded words of an identifier in any case style. parseHTTPHeader, parse_http_header and
// PARSE-HTTP-HEADER all give parse, http and header.
func IdentifierWords(identifier string) []string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) }
	var words []string
	for word := range strings.FieldsFuncSeq(identifier, isSeparator) {
		from := 0
		for _, cut := range append(appendCuts(nil, word), len(word)) {
			words = append(words, string(appendFolded(nil, word[from:cut])))
			from = cut
		}
	}
	return words
}
