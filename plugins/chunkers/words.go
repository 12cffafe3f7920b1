package chunkers

import (
	"unicode"
	"unicode/utf8"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/sdk"
)

// longestWord is the number of characters after which a run without spaces
// counts as another word, so that a chunk of base64 or Thai has an end.
const longestWord = 40

// Words returns the "words" chunker, a sliding window over the text's words.
func Words() sdk.Chunker {
	info := sdk.Info{
		Name:        "words",
		Version:     "1",
		Description: "Overlapping chunks of a fixed number of words.",
	}
	return overlapping(info, sizeSetting("words", 1, 200), overlapSetting("words", 40), cutWords)
}

func cutWords(text string, size, overlap int) []sdk.Range {
	var chunks []sdk.Range
	for start := skipSpace(text, 0); start < len(text); {
		chunk := sdk.Range{Start: start}
		i := start
		for n := 1; n <= size && i < len(text); n++ {
			chunk.End = wordEnd(text, i)
			i = skipSpace(text, chunk.End)
			if n == size-overlap {
				start = i
			}
		}
		chunks = append(chunks, chunk)
		if i == len(text) {
			break
		}
	}
	return chunks
}

// wordEnd returns the end of the word at start. Each Chinese or Japanese
// character begins a word.
func wordEnd(text string, start int) int {
	n := visibleASCII(text[start:], longestWord)
	i := start + n
	if n == 0 {
		i = advance(text, start, 1)
		n = 1
	}
	for ; i < len(text) && text[i] != ' '; n++ {
		r, width := utf8.DecodeRuneInString(text[i:])
		if unicode.IsSpace(r) || chars.Unspaced(r) {
			break
		}
		if n == longestWord {
			return clusterStart(text, start, i)
		}
		i += width
	}
	return i
}
