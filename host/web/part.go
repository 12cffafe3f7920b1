package web

import (
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

const (
	// cardBytes is about how much of a passage a card shows, and cardLines the most lines.
	cardBytes = 520
	cardLines = 10
	// leadBytes is how much may come before the first match on a card.
	leadBytes = 160
)

// bestPart returns the stretch of a passage that fits on a card and has the most different words of the query.
func bestPart(passage string, matches []sdk.Range) sdk.Range {
	best := partFrom(passage, 0)
	bestWords := wordsIn(passage, best, matches)
	for _, match := range matches {
		part := partFrom(passage, startBefore(passage, match.Start))
		words := wordsIn(passage, part, matches)
		if words > bestWords {
			best = part
			bestWords = words
		}
	}
	return best
}

func partFrom(passage string, start int) sdk.Range {
	part := sdk.Range{Start: start, End: start}
	lines := 0
	for line := range strings.Lines(passage[start:wordEnd(passage, start+cardBytes)]) {
		part.End += len(line)
		if strings.TrimSpace(line) != "" {
			lines++
		}
		if lines == cardLines {
			break
		}
	}
	return part
}

// startBefore returns the start of the line, or else of a sentence or a word, that is shortly before an offset.
func startBefore(text string, offset int) int {
	earliest := max(offset-leadBytes, 0)
	lead := text[earliest:offset]
	for _, boundary := range []string{"\n\n", "\n", ". "} {
		at := strings.LastIndex(lead, boundary)
		if at >= 0 {
			return earliest + at + len(boundary)
		}
	}
	if earliest == 0 {
		return 0
	}
	return min(wordEnd(text, earliest), offset)
}

// wordEnd returns the end of the word at an offset or, if that is far, of the character there.
func wordEnd(text string, offset int) int {
	const longWord = 30
	if offset+longWord >= len(text) {
		return len(text)
	}
	space := strings.IndexAny(text[offset:offset+longWord], " \n")
	if space >= 0 {
		return offset + space
	}
	for !utf8.RuneStart(text[offset]) {
		offset++
	}
	return offset
}

func wordsIn(passage string, part sdk.Range, matches []sdk.Range) int {
	words := map[string]bool{}
	for _, match := range matches {
		if part.Start <= match.Start && match.End <= part.End {
			words[strings.ToLower(passage[match.Start:match.End])] = true
		}
	}
	return len(words)
}
