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
	start := all.Start
	covered := 0 // The chunks so far reach this offset.
	for start < len(text) {
		cut, found := strongestBoundary(text, start, covered, size, max(overlap, size/4))
		if !found {
			// The overlap and a stretch of white space have left no room for new text.
			start = skipSpace(text, covered)
			continue
		}
		chunks = append(chunks, sdk.Range{Start: start, End: cut.end})
		if cut.next == len(text) {
			break
		}
		start = overlapStart(text, start, cut, overlap)
		covered = cut.end
	}
	return chunks
}

// strongestBoundary returns the last of the strongest boundaries that lie within size characters of start and beyond
// the offset covered. One that makes a chunk of at most tooShort characters is taken only if there is no other.
func strongestBoundary(text string, start, covered, size, tooShort int) (best step, found bool) {
	bestIsShort := true
	chars := 0
	for i := start; i < len(text) && chars < size; {
		s := nextWord(text, i, size-chars)
		chars += s.chars
		if s.end > covered && (bestIsShort || s.boundary >= best.boundary) {
			best = s
			found = true
			bestIsShort = chars <= tooShort
		}
		chars += runeCount(text[s.end:s.next])
		i = s.next
	}
	return best, found
}

// overlapStart returns where the chunk after a cut begins: at the first word
// that starts within overlap characters of it, if the text there has words.
func overlapStart(text string, start int, cut step, overlap int) int {
	from := retreat(text, cut.end, overlap)
	if from <= start || from == cut.end {
		return cut.next
	}
	before, _ := utf8.DecodeLastRuneInString(text[:from])
	if unicode.IsSpace(before) {
		return skipSpace(text, from)
	}
	s := nextWord(text[:cut.end], from, overlap)
	if s.next < cut.end {
		return s.next
	}
	// If the text has spaces, part of a word is of no use to a reader.
	if cut.next > cut.end {
		return cut.next
	}
	return clusterStart(text, start, from)
}
