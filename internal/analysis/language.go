package analysis

import (
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
)

const (
	// Auto is the setting under which each document's language is detected.
	Auto = "auto"
	// None names the Language that stems nothing and has no stop words.
	None = "none"
)

// Language stems the words of one language.
type Language struct {
	name string
	stem func(*snowballstem.Env) bool
	// stop has the stop words, with spaces between them.
	stop string
	// common has everyday words that are no stop words, but say little without others.
	common string
	// compounding is set if nouns are joined without a space, as in Hausratversicherung.
	compounding bool
	// script is set if the script alone gives the language away.
	script **unicode.RangeTable
	// signs are spellings that point to the language in a text too short to have
	// many stop words. One that ends in a space ends a word.
	signs []string
	// irregular has the stems of words that the stemmer would not give the same stem as their other forms.
	irregular map[string]string
	// prefixed is set if the stemmer also changes the beginnings of words.
	prefixed bool
	// endings has pairs of an ending without its accents and the same with them. Words lose their accents before they
	// are stemmed, so that a query typed without any still matches. But the stemmers know some endings only with their
	// accents, so those are put back first.
	endings []string
}

// Names lists the names that [Lookup] knows.
func Names() []string {
	names := make([]string, len(languages))
	for i := range languages {
		names[i] = languages[i].name
	}
	return names
}

// Lookup returns the language of that name, or nil.
func Lookup(name string) *Language {
	i := indexOf(name)
	if i < 0 {
		return nil
	}
	return &languages[i]
}

func indexOf(name string) int {
	for i := range languages {
		if languages[i].name == name {
			return i
		}
	}
	return -1
}

// Name is the language's English name in lower case.
func (l *Language) Name() string { return l.name }

// Stem returns the term for a token's text. Identifiers stay as they are, and so do words of up to three letters, or
// AWS would become "aw".
func (l *Language) Stem(word string) string {
	if stem, ok := l.irregular[word]; ok {
		return stem
	}
	if l.stem == nil || utf8.RuneCountInString(word) <= 3 || !IsPlain(word) {
		return word
	}
	for i := 0; i < len(l.endings); i += 2 {
		if root, ok := strings.CutSuffix(word, l.endings[i]); ok {
			word = root + l.endings[i+1]
			break
		}
	}
	env := snowballstem.NewEnv(word)
	l.stem(env)
	if l.endings != nil {
		return string(appendFolded(nil, env.Current()))
	}
	return env.Current()
}

// Root returns the bytes with which words of this stem begin, so that a reader
// of running text can leave most words unstemmed.
func (l *Language) Root(stem string) string {
	if l.prefixed {
		return ""
	}
	// A stemmer may respell the last letters that it leaves: ability, able.
	return stem[:min(len(stem), max(len(stem)-2, 2))]
}

// IsPlain reports whether a token's text is an ordinary word: no digits,
// punctuation, symbols or capitals, in a script that has spaces.
func IsPlain(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool {
		if r < utf8.RuneSelf {
			return r < 'a' || r > 'z'
		}
		return !unicode.IsLetter(r) && !unicode.IsMark(r) || isUnspaced(r)
	})
}

var (
	stopWords   = wordTable(func(l *Language) string { return l.stop })
	commonWords = wordTable(func(l *Language) string { return l.common })
)

// wordTable returns a function that maps each word to the languages whose list has it, a bit for each index in
// languages. The map is made on first use.
func wordTable(listOf func(*Language) string) func() map[string]uint32 {
	return sync.OnceValue(func() map[string]uint32 {
		words := make(map[string]uint32, 512)
		for i := range languages {
			for word := range strings.FieldsSeq(listOf(&languages[i])) {
				words[word] |= 1 << i
			}
		}
		return words
	})
}

// StopWords returns the language's stop words, with spaces between them.
func (l *Language) StopWords() string { return l.stop }

// IsStop reports whether a folded word is too common to say what a text is about.
func (l *Language) IsStop(word string) bool { return l.isIn(stopWords()[word]) }

// IsCommon reports whether a folded word is an everyday one, such as "time" or "thing".
func (l *Language) IsCommon(word string) bool { return l.isIn(commonWords()[word]) }

// isIn reports whether a set, which has a bit for each index in languages, has the language.
func (l *Language) isIn(set uint32) bool {
	for ; set != 0; set &= set - 1 {
		if &languages[bits.TrailingZeros32(set)] == l {
			return true
		}
	}
	return false
}
