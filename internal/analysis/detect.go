package analysis

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// detectSample is the number of bytes that Detect reads.
	detectSample = 4096
	// minEvidence is the number of votes that it takes to overrule the default language. One "die" or "la" is not
	// enough.
	minEvidence = 2
	// clearLead is the number of stop words from which a language is certain, so that spelling is not looked at.
	clearLead = 4
)

// likeliest settles ties: "de la" is Spanish, French and Romanian.
var likeliest = [...]string{"english", "spanish", "french", "german", "portuguese", "italian"}

// votes counts the evidence for each language, in the order of [languages].
type votes [len(languages)]int

// Detect guesses the language of text from its script, its stop words and, where
// these are few, its spelling. In doubt it says English. A wrong guess costs only
// stemming, because a query is stemmed in every language of the index.
func Detect(text string) *Language {
	text = text[:min(len(text), detectSample)]
	var v votes
	v.countWords(text)
	if slices.Max(v[:]) < clearLead {
		v.countSigns(text)
	}
	most := slices.Max(v[:])
	if most < minEvidence {
		return Lookup(likeliest[0])
	}
	for _, name := range likeliest {
		i := indexOf(name)
		if v[i] == most {
			return &languages[i]
		}
	}
	return &languages[slices.Index(v[:], most)]
}

// eachProseWord yields the words of two letters or more that stand by themselves.
// The "com" of example.com and the "OS" in capitals are not Portuguese.
func eachProseWord(text string, yield func(word string)) {
	for word := range strings.FieldsSeq(text) {
		// An elided article is dropped, as in l'équipe.
		apostrophe := strings.IndexByte(word, '\'')
		if apostrophe == 1 || apostrophe == 2 {
			word = word[apostrophe+1:]
		}
		// Most words start and end with a letter, and checking for that is quicker than trimming nothing.
		if word != "" && (!isASCIILetter(word[0]) || !isASCIILetter(word[len(word)-1])) {
			word = strings.TrimFunc(word, isPunctuation)
		}
		if len(word) > 1 && len(word) <= maxToken && !isCode(word) {
			yield(word)
		}
	}
}

func isPunctuation(r rune) bool {
	switch r {
	case '.', ',', ';', ':', '!', '?', '(', ')', '"', '*', '¿', '¡', '«', '»', '“', '”', '„':
		return true
	}
	return false
}

// countWords gives a language a vote for each distinct word that is one of its stop words or is in its script.
func (v *votes) countWords(text string) {
	var folded []byte
	seen := make(map[string]bool)
	eachProseWord(text, func(word string) {
		folded = appendFolded(folded[:0], word)
		first, size := utf8.DecodeRune(folded)
		set := stopWords()[string(folded)]
		// A stop word votes once, or a table that repeats "de" would be Spanish.
		if size == len(folded) || set == 0 && size == 1 || seen[string(folded)] {
			return
		}
		seen[string(folded)] = true
		for i := range languages {
			script := languages[i].script
			if set&(1<<i) != 0 || script != nil && unicode.Is(*script, first) {
				v[i]++
			}
		}
	})
}

// countSigns gives a language a vote for each of its typical spellings, such as "ß", that the text shows. Names and
// loanwords have them too, so they do not count against English prose.
func (v *votes) countSigns(text string) {
	if v[indexOf("english")] >= max(slices.Max(v[:]), minEvidence) {
		return
	}
	var words strings.Builder
	words.Grow(len(text) + 1)
	eachProseWord(strings.ToLower(text), func(word string) {
		words.WriteString(word)
		words.WriteByte(' ')
	})
	for i := range languages {
		for _, sign := range languages[i].signs {
			if strings.Contains(words.String(), sign) {
				v[i]++
			}
		}
	}
}
