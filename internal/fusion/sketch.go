package fusion

import (
	"math/bits"
	"unicode"
)

// A sketch stands for the set of a text's pairs of neighbouring words. Each
// pair is hashed into a bin, which keeps the least (one-permutation MinHash).
// A bin has 16 bits, of which the lowest is set unless it is empty. Four bins
// share a number, so that they are compared at once.
type sketch [bins / 4]uint64

const bins = 128

func sketchOf(text string) *sketch {
	var least [bins]uint16
	var previous, word uint64
	endWord := func() {
		if word == 0 {
			return
		}
		high, low := bits.Mul64(previous*31+word, 0x9e3779b97f4a7c15)
		pair := (high ^ low) * 0xbf58476d1ce4e5b9
		if bin, value := &least[pair>>57], uint16(pair>>32)|1; *bin == 0 || value < *bin {
			*bin = value
		}
		previous, word = word, 0
	}
	for _, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			endWord()
			continue
		}
		word = (word + uint64(unicode.ToLower(r))) * 0x100000001b3
		// From here on lie the scripts that put no space between words.
		if r >= 0x2e80 {
			endWord()
		}
	}
	endWord()
	s := new(sketch)
	for i, value := range least {
		s[i/4] |= uint64(value) << (i % 4 * 16)
	}
	return s
}

// overlap estimates the share of two texts' pairs that are in both.
func (s *sketch) overlap(other *sketch) float64 {
	const lowest, highest = 0x0001_0001_0001_0001, 0x8000_8000_8000_8000
	used, different := 0, 0
	for i, four := range s {
		used += bits.OnesCount64((four | other[i]) & lowest)
		// The sum carries into a bin's highest bit if any of its lower bits differs.
		difference := four ^ other[i]
		carried := difference&^highest + (highest - lowest)
		different += bits.OnesCount64((carried | difference) & highest)
	}
	return float64(used-different) / float64(max(used, 1))
}
