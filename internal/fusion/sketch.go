package fusion

import (
	"math/bits"
	"unicode"
)

// A sketch stands for the set of a text's pairs of neighbouring words. Each pair is hashed into a bin, which keeps
// the least hash (one-permutation MinHash). A bin has 16 bits, of which the lowest is set unless the bin is empty.
// Four bins share a uint64, so that they are compared at once.
type sketch [bins / 4]uint64

const (
	binBits = 7
	bins    = 1 << binBits
)

// These multipliers only have to mix bits well. They are those of FNV-1a and of SplitMix64.
const (
	fnvPrime    = 0x100000001b3
	goldenGamma = 0x9e3779b97f4a7c15
	splitMix    = 0xbf58476d1ce4e5b9
)

// firstUnspaced is where the Chinese and Japanese scripts begin, which put no space between words.
const firstUnspaced = 0x2e80

func sketchOf(text string) *sketch {
	var least [bins]uint16
	var previous, word uint64
	endWord := func() {
		if word == 0 {
			return
		}
		high, low := bits.Mul64(previous*31+word, goldenGamma)
		pair := (high ^ low) * splitMix
		bin := &least[pair>>(64-binBits)]
		value := uint16(pair>>32) | 1
		if *bin == 0 || value < *bin {
			*bin = value
		}
		previous, word = word, 0
	}
	for _, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			endWord()
			continue
		}
		word = (word + uint64(unicode.ToLower(r))) * fnvPrime
		if r >= firstUnspaced {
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
