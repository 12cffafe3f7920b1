package analysis

import (
	"unicode"
	"unicode/utf8"
)

const (
	// detectSample is the number of bytes that Detect reads.
	detectSample = 4096
	// minEvidence is the number of telling words that it takes to overrule the
	// default language. One "die" or "la" is not enough.
	minEvidence = 2
)

// Detect guesses the language of text from its script and its stop words. In
// doubt it says English. A wrong guess costs only stemming, because a query is
// stemmed in every language of the index.
func Detect(text string) *Language {
	var (
		tokenizer Tokenizer
		votes     [len(languages)]int
		seen      = make(map[string]bool)
	)
	tokenizer.Scan(text[:min(len(text), detectSample)], func(t Token) {
		first, size := utf8.DecodeRune(t.Text)
		if t.Kind != Word || size == len(t.Text) {
			return
		}
		set := stopWords()[string(t.Text)]
		// A stop word votes once, or a table that repeats "de" would be Spanish.
		if set == 0 && size == 1 || seen[string(t.Text)] {
			return
		}
		seen[string(t.Text)] = true
		for i := range languages {
			if script := languages[i].script; set&(1<<i) != 0 || script != nil && unicode.Is(*script, first) {
				votes[i]++
			}
		}
	})
	best, most := Lookup("english"), minEvidence-1
	for i, n := range votes {
		if l := &languages[i]; n > most || n == most && l.name == "english" {
			best, most = l, n
		}
	}
	return best
}
