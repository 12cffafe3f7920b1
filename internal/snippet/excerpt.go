package snippet

import (
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// repeatShare is what a term's further occurrences in an excerpt count for.
const repeatShare = 0.05

// densest returns the stretch of at most width bytes whose matches weigh most,
// the first of equals. A single match may be longer.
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
	var sum, most float64
	first, end := 0, 0
	for last, m := range f.found {
		sum, end = sum+gain(m), max(end, m.End)
		counts[m.term]++
		for ; first < last && end-f.found[first].Start > width; first++ {
			counts[f.found[first].term]--
			sum -= gain(f.found[first])
		}
		if sum > most+1e-9 {
			best, most = sdk.Range{Start: f.found[first].Start, End: end}, sum
		}
	}
	return best
}

// widen adds context to core, up to width bytes in all. It begins with the
// sentence if that fits, and cuts between words where there are spaces.
func widen(text string, core sdk.Range, width int) sdk.Range {
	for core.End > core.Start+width || core.Start < core.End && core.End < len(text) && !utf8.RuneStart(text[core.End]) {
		core.End-- // a match that is too long by itself
	}
	spare := width - (core.End - core.Start)
	start := sentenceStart(text, max(core.Start-spare, 0), core.Start)
	if start < 0 {
		start = max(core.Start-max(spare/3, spare-(len(text)-core.End)), 0)
		if i := strings.IndexAny(text[start:core.Start], " \t\n"); i >= 0 {
			start += i
		}
		for start < core.Start && !utf8.RuneStart(text[start]) {
			start++
		}
	}
	end := min(start+width, len(text))
	if end < len(text) {
		if i := strings.LastIndexAny(text[core.End:end+1], " \t\n"); i >= 0 && end-(core.End+i) < width/4 {
			end = core.End + i
		}
		for end > core.End && !utf8.RuneStart(text[end]) {
			end--
		}
	}
	return sdk.Range{Start: start, End: end}
}

// sentenceStart returns the last start of a sentence in from to to, or -1.
func sentenceStart(text string, from, to int) int {
	start := -1
	if from == 0 {
		start = 0
	}
	for _, stop := range [...]string{". ", ".\n", "? ", "! ", "\n\n", "\n\r\n", "。"} {
		if i := strings.LastIndex(text[from:to], stop); i >= 0 {
			start = max(start, from+i+len(stop))
		}
	}
	return start
}
