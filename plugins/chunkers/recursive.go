package chunkers

import (
	"unicode"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// Recursive returns the "recursive" chunker, which fills each chunk up to the
// largest division that fits: a paragraph, else a sentence, a line, a word.
func Recursive() sdk.Chunker {
	info := sdk.Info{
		Name:        "recursive",
		Version:     "1",
		Description: "Overlapping chunks that end at a paragraph, else a sentence, a line or a word.",
	}
	return overlapping(info, sizeSetting("characters", 1, 500), overlapSetting("characters", 50), cutRecursive)
}

func cutRecursive(text string, size, overlap int) []sdk.Range {
	all := trim(text, 0, len(text))
	text = text[:all.End]

	var chunks []sdk.Range
	for start, covered := all.Start, 0; start < len(text); {
		cut, ok := greatestSeam(text, start, covered, size, max(overlap, size/4))
		if !ok { // the overlap and a stretch of white space leave no room for more
			start = skipSpace(text, covered)
			continue
		}
		chunks = append(chunks, sdk.Range{Start: start, End: cut.end})
		if cut.next == len(text) {
			break
		}
		start, covered = overlapStart(text, start, cut, overlap), cut.end
	}
	return chunks
}

// greatestSeam returns the last of the greatest seams within size characters
// of start and beyond covered. One that leaves no more than least characters
// is taken only if there is no other.
func greatestSeam(text string, start, covered, size, least int) (best step, ok bool) {
	bestIsShort := true
	for i, n := start, 0; i < len(text) && n < size; {
		s := nextWord(text, i, size-n)
		n += s.chars
		if s.end > covered && (bestIsShort || s.seam >= best.seam) {
			best, ok, bestIsShort = s, true, n <= least
		}
		n += length(text[s.end:s.next])
		i = s.next
	}
	return best, ok
}

// overlapStart returns where the chunk after a cut begins: at the first word
// that starts within overlap characters of it, if the text there has words.
func overlapStart(text string, start int, cut step, overlap int) int {
	from := retreat(text, cut.end, overlap)
	if from <= start || from == cut.end {
		return cut.next
	}
	if before, _ := utf8.DecodeLastRuneInString(text[:from]); unicode.IsSpace(before) {
		return skipSpace(text, from)
	}
	if s := nextWord(text[:cut.end], from, overlap); s.next < cut.end {
		return s.next
	}
	if cut.next > cut.end { // part of a word is of no use to a reader
		return cut.next
	}
	return clusterStart(text, start, from)
}
