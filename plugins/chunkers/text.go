package chunkers

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// runeCount counts characters.
func runeCount(s string) int { return utf8.RuneCountInString(s) }

// fits reports whether s has no more than limit characters. It does not count those of a long text.
func fits(s string, limit int) bool {
	return len(s) <= limit || len(s) <= limit*utf8.UTFMax && runeCount(s) <= limit
}

// visibleASCII returns the length of the run of ASCII without spaces that
// starts s, up to limit. Most text is such runs, and a call for each character
// is what costs most in Wasm.
func visibleASCII(s string, limit int) int {
	n := 0
	limit = min(limit, len(s))
	for n < limit && s[n] > ' ' && s[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// skipSpace returns the first offset from i on that is not white space.
func skipSpace(text string, i int) int {
	for i < len(text) && text[i] == ' ' {
		i++
	}
	for i < len(text) && visibleASCII(text[i:], 1) == 0 {
		r, width := utf8.DecodeRuneInString(text[i:])
		if !unicode.IsSpace(r) {
			break
		}
		i += width
	}
	return i
}

// trim returns a range without its outer white space. It may be empty.
func trim(text string, start, end int) sdk.Range {
	start = skipSpace(text[:end], start)
	return sdk.Range{Start: start, End: start + len(strings.TrimRightFunc(text[start:end], unicode.IsSpace))}
}

// advance returns the offset n characters after i, or the text's end.
func advance(text string, i, n int) int {
	for ; n > 0 && i < len(text); n-- {
		_, width := utf8.DecodeRuneInString(text[i:])
		i += width
	}
	return i
}

// retreat returns the offset n characters before i, or zero.
func retreat(text string, i, n int) int {
	for ; n > 0 && i > 0; n-- {
		_, width := utf8.DecodeLastRuneInString(text[:i])
		i -= width
	}
	return i
}

// clusterStart moves a cut back so that it does not part a letter from its
// accents or split an emoji sequence. The result is always after floor.
func clusterStart(text string, floor, cut int) int {
	const (
		joiner         = '\u200D'
		longestCluster = 16
	)
	i := cut
	for n := 0; i > floor && n < longestCluster; n++ {
		r, _ := utf8.DecodeRuneInString(text[i:])
		before, width := utf8.DecodeLastRuneInString(text[:i])
		isSkinTone := r >= 0x1F3FB && r <= 0x1F3FF
		continuesCluster := r == joiner || before == joiner || isSkinTone || unicode.IsMark(r)
		if unicode.IsSpace(before) || !continuesCluster {
			return i
		}
		i -= width
	}
	return cut
}
