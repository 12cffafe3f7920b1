package text

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/internal/bm25"
)

// words is the unstemmed vocabulary of a segment, in order of length, for
// correcting typos. To scan the letter sets of all words of a length is over ten
// times as fast as to walk an FST with an automaton.
type words struct {
	// letters has each word's [letterSet], and places its offset in spellings (u32 each).
	letters, places []byte
	// spellings has, for each word: its length in letters and in bytes (u8), the
	// word, and its count (uvarint).
	spellings []byte
}

// letterSet returns a bit for each letter of a word. One edit sets at most one bit and clears at most one, so two words
// whose sets differ by more can be told apart without comparing them.
func letterSet(word string) (set uint32) {
	for _, r := range word {
		set |= 1 << (r & 31)
	}
	return set
}

func writeWords(out *container.Writer, counts map[string]uint64) {
	type entry struct {
		word   string
		length int
	}
	entries := make([]entry, 0, len(counts))
	for word := range counts {
		entries = append(entries, entry{word, utf8.RuneCountInString(word)})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(a.length-b.length, cmp.Compare(a.word, b.word)) })

	var w words
	for _, e := range entries {
		w.letters = binary.LittleEndian.AppendUint32(w.letters, letterSet(e.word))
		w.places = binary.LittleEndian.AppendUint32(w.places, uint32(len(w.spellings)))
		w.spellings = append(w.spellings, byte(e.length), byte(len(e.word)))
		w.spellings = append(w.spellings, e.word...)
		w.spellings = binary.AppendUvarint(w.spellings, counts[e.word])
	}
	out.Put(lettersSection, w.letters)
	out.Put(placesSection, w.places)
	out.Put(spellingsSection, w.spellings)
}

func (w *words) entry(i int) []byte {
	return w.spellings[binary.LittleEndian.Uint32(w.places[4*i:]):]
}

// spelling returns word i, and the bytes from its count on.
func (w *words) spelling(i int) (word, rest []byte) {
	entry := w.entry(i)
	size := entry[1]
	return entry[2:][:size], entry[2:][size:]
}

// firstOf returns the number of words that have fewer letters than length.
func (w *words) firstOf(length int) int {
	return sort.Search(len(w.letters)/4, func(i int) bool { return int(w.entry(i)[0]) >= length })
}

// near yields the words within so many edits of word.
func (w *words) near(word string, allowed int, yield func(near string, edits int, count uint64)) {
	letters := []rune(word)
	set := letterSet(word)
	end := w.firstOf(len(letters) + allowed + 1)
	for i := w.firstOf(len(letters) - allowed); i < end; i++ {
		other := binary.LittleEndian.Uint32(w.letters[4*i : 4*i+4])
		if max(bits.OnesCount32(set&^other), bits.OnesCount32(other&^set)) > allowed {
			continue
		}
		near, rest := w.spelling(i)
		if edits, ok := bm25.Edits(letters, near, allowed); ok {
			count, _ := uvarint(rest)
			yield(string(near), edits, count)
		}
	}
}

// containing yields the longer words that have letters as a substring.
func (w *words) containing(letters string, yield func(word string)) {
	set := letterSet(letters)
	wanted := []byte(letters)
	for i := w.firstOf(utf8.RuneCountInString(letters) + 1); i < len(w.letters)/4; i++ {
		if set&^binary.LittleEndian.Uint32(w.letters[4*i:]) != 0 {
			continue
		}
		word, _ := w.spelling(i)
		if bytes.Contains(word, wanted) {
			yield(string(word))
		}
	}
}
