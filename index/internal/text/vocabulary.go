package text

import (
	"slices"

	"github.com/anole/anole/internal/analysis"
)

// vocabulary holds the terms of one language.
type vocabulary struct {
	language *analysis.Language
	chunks   int
	// terms has both words and stems. Most rare words are their own stem, and
	// so take one entry.
	terms map[string]*term
	// recent is a small cache of short words. They are most of any text, and the map would miss the processor's
	// cache twice for each.
	recent [1 << recentBits]recentWord
}

const recentBits = 12

type recentWord struct {
	// key is the word's length and its bytes.
	key  uint64
	word *term
}

// A term is a word as it was written, a stem, or both. Only stems have postings.
type term struct {
	// stem is set if the term has occurred as a word, which it did count times.
	stem  *term
	count uint64
	// postings holds, for each chunk: the gap from the last, the frequency, and
	// the size in bytes of the gaps between its positions, which follow (all uvarint).
	postings []byte
	// spilled is where the piece before postings ends in the scratch file, or zero.
	spilled uint64
	// last is the chunk of the latest posting.
	last uint32
	// slot is one more than the term's index in [Builder.touched], or zero if the current chunk lacks it.
	slot uint32
}

// lookup counts a word, and returns its stem.
func (v *vocabulary) lookup(token []byte) *term {
	var w *term
	if len(token) < 8 {
		w = v.shortWord(token)
	} else {
		w = v.word(token)
	}
	w.count++
	return w.stem
}

// shortWord is [vocabulary.word] for a token of up to seven bytes.
func (v *vocabulary) shortWord(token []byte) *term {
	key := uint64(len(token))
	for _, c := range token {
		key = key<<8 | uint64(c)
	}
	// The top bits of a product with the golden ratio depend on all bits of the key.
	slot := &v.recent[key*0x9e3779b97f4a7c15>>(64-recentBits)]
	if slot.word == nil || slot.key != key {
		*slot = recentWord{key: key, word: v.word(token)}
	}
	return slot.word
}

// word returns the term of a token, with its stem set.
func (v *vocabulary) word(token []byte) *term {
	w := v.terms[string(token)]
	if w == nil || w.stem == nil {
		text := string(token)
		w = v.term(text)
		w.stem = v.term(v.language.Stem(text))
	}
	return w
}

func (v *vocabulary) term(text string) *term {
	t := v.terms[text]
	if t == nil {
		t = new(term)
		v.terms[text] = t
	}
	return t
}

// stems returns, in order, the terms that have postings.
func (v *vocabulary) stems() []string {
	stems := make([]string, 0, len(v.terms))
	for text, t := range v.terms {
		if len(t.postings) > 0 || t.spilled > 0 {
			stems = append(stems, text)
		}
	}
	slices.Sort(stems)
	return stems
}
