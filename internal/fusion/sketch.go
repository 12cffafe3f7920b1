package fusion

import (
	"math/bits"
	"unicode"
)

// A sketch stands for the set of a text's pairs of neighbouring words. Each
// pair is hashed into a bin, which keeps the least (one-permutation MinHash).
// Zero is an empty bin.
type sketch [128]uint16

func sketchOf(text string) *sketch {
	s := new(sketch)
	var previous, word uint64
	endWord := func() {
		if word == 0 {
			return
		}
		high, low := bits.Mul64(previous*31+word, 0x9e3779b97f4a7c15)
		pair := (high ^ low) * 0xbf58476d1ce4e5b9
		if bin, value := &s[pair>>57], uint16(pair>>32)|1; *bin == 0 || value < *bin {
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
	return s
}

// overlap estimates the share of two texts' pairs that are in both.
func (s *sketch) overlap(other *sketch) float64 {
	same, used := 0, 0
	for i, value := range s {
		if value|other[i] != 0 {
			used++
			if value == other[i] {
				same++
			}
		}
	}
	return float64(same) / float64(max(used, 1))
}
