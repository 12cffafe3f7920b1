package text

import (
	"testing"

	"pgregory.net/rapid"
)

// within tries every way to make b of a.
func within(a, b []rune, edits int) bool {
	switch {
	case edits < 0:
		return false
	case len(a) == 0 || len(b) == 0:
		return len(a)+len(b) <= edits
	case a[0] == b[0]:
		return within(a[1:], b[1:], edits)
	case len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && within(a[2:], b[2:], edits-1):
		return true
	}
	return within(a[1:], b, edits-1) || within(a, b[1:], edits-1) || within(a[1:], b[1:], edits-1)
}

func TestSpellerAgreesWithExhaustiveSearch(t *testing.T) {
	letters := rapid.SliceOfN(rapid.SampledFrom([]rune("abя語")), 1, 6)
	rapid.Check(t, func(t *rapid.T) {
		word, edits := letters.Draw(t, "word"), rapid.IntRange(1, 2).Draw(t, "edits")
		s := newSpeller(word, edits)
		for _, other := range rapid.SliceOfN(letters, 20, 20).Draw(t, "others") {
			state := s.Start()
			for _, c := range []byte(string(other)) {
				state = s.Accept(state, c)
			}
			if got := s.IsMatch(state); got != within(word, other, edits) {
				t.Fatalf("%q within %d of %q: got %v", string(other), edits, string(word), got)
			}
		}
	})
}
