package endpoint

import (
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// MinPiece is the size, in bytes, under which a text is not split again.
const MinPiece = 64

// Split halves a range of a text, at a space if one is near, until no part has more than size bytes.
func Split(text string, whole sdk.Range, size int) []sdk.Range {
	part := text[whole.Start:whole.End]
	if len(part) <= max(size, MinPiece) {
		return []sdk.Range{whole}
	}
	cut := len(part) / 2
	space := strings.IndexAny(part[cut:cut+cut/4], " \n")
	if space >= 0 {
		cut += space
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(part[cut]); back++ {
		cut--
	}
	left := Split(text, sdk.Range{Start: whole.Start, End: whole.Start + cut}, size)
	right := Split(text, sdk.Range{Start: whole.Start + cut, End: whole.End}, size)
	return append(left, right...)
}

// NotBlank puts a full stop in the place of a blank text, which servers refuse.
func NotBlank(text string) string {
	if strings.TrimSpace(text) == "" {
		return "."
	}
	return text
}
