package snippet

import (
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// repeatShare is what a term's further occurrences in an excerpt count for, as a share of the first.
const repeatShare = 0.05

// densest returns the range of at most width bytes whose matches weigh most, and the first if several weigh the same.
// A single match may be longer.
func (f *Finder) densest(width int) (best sdk.Range) {
	counts := make([]int, len(f.terms)+len(f.phrases))
	// gain is what a match adds to those that are counted.
	gain := func(m match) float64 {
		weight := float64(phraseWeight)
		if m.term < len(f.terms) {
			weight = f.terms[m.term].weight
		}
		if counts[m.term] > 0 {
			weight *= repeatShare
		}
		return weight
	}

	// A window slides over the matches. The tolerance keeps rounding in the running sum from breaking a tie.
	const tolerance = 1e-9
	var sum, most float64
	var first, end int
	for last, m := range f.found {
		sum += gain(m)
		end = max(end, m.End)
		counts[m.term]++
		for ; first < last && end-f.found[first].Start > width; first++ {
			counts[f.found[first].term]--
			sum -= gain(f.found[first])
		}
		if sum > most+tolerance {
			best = sdk.Range{Start: f.found[first].Start, End: end}
			most = sum
		}
	}
	return best
}

// widen adds context to core, up to width bytes in all. It begins with the
// sentence if that fits, and cuts between words where there are spaces.
func widen(text string, core sdk.Range, width int) sdk.Range {
	// A match that is too long by itself is cut between two characters.
	core.End = min(core.End, core.Start+width)
	for core.End > core.Start && core.End < len(text) && !utf8.RuneStart(text[core.End]) {
		core.End--
	}
	start := excerptStart(text, core, width)
	return sdk.Range{Start: start, End: excerptEnd(text, core, start, width)}
}

const spaces = " \t\n"

func excerptStart(text string, core sdk.Range, width int) int {
	spare := width - (core.End - core.Start)
	start := sentenceStart(text, max(core.Start-spare, 0), core.Start)
	if start >= 0 {
		return start
	}
	// A third of the spare room goes before the matches, or more if the text ends soon after them.
	before := max(spare/3, spare-(len(text)-core.End))
	start = max(core.Start-before, 0)
	start += max(0, strings.IndexAny(text[start:core.Start], spaces))
	for start < core.Start && !utf8.RuneStart(text[start]) {
		start++
	}
	return start
}

func excerptEnd(text string, core sdk.Range, start, width int) int {
	end := start + width
	if end >= len(text) {
		return len(text)
	}
	// The excerpt ends at a space, unless that would give up a quarter of its width.
	space := strings.LastIndexAny(text[core.End:end+1], spaces)
	if space >= 0 && end-(core.End+space) < width/4 {
		end = core.End + space
	}
	for end > core.End && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// sentenceStart returns the last start of a sentence in text[from:to], or -1.
func sentenceStart(text string, from, to int) int {
	start := -1
	if from == 0 {
		start = 0
	}
	for _, stop := range [...]string{". ", ".\n", "? ", "! ", "\n\n", "\n\r\n", "。"} {
		i := strings.LastIndex(text[from:to], stop)
		if i >= 0 {
			start = max(start, from+i+len(stop))
		}
	}
	return start
}
