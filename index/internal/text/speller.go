package text

import (
	"slices"
	"unicode/utf8"
)

// maxSpellerSteps ends a walk through a damaged dictionary that leads in circles.
const maxSpellerSteps = 1 << 18

// speller is a [vellum.Automaton] that accepts the words within some edits of
// one word. An edit adds, drops or changes a letter, or swaps two neighbours.
//
// It computes a row of the distance table at each step of the walk. vellum's own
// automaton builds all its states first, which for one use is the dearer way.
type speller struct {
	word  []rune
	edits uint8
	// states[0] is the dead end.
	states []spellerState
	rows   []uint8
	steps  int
}

type spellerState struct {
	// row and previous are places in rows: the distances from the letters read,
	// and from all but the last of them, to each prefix of the word.
	row, previous int
	last          rune
	// partial holds the first bytes of a letter.
	partial [utf8.UTFMax]byte
	bytes   uint8
}

func newSpeller(word []rune, edits int) *speller {
	s := &speller{word: word, edits: uint8(edits), states: make([]spellerState, 2, 64)}
	for i := range len(word) + 1 {
		s.rows = append(s.rows, uint8(i))
	}
	return s
}

func (s *speller) Start() int               { return 1 }
func (s *speller) CanMatch(state int) bool  { return state != 0 }
func (s *speller) WillAlwaysMatch(int) bool { return false }

func (s *speller) IsMatch(state int) bool {
	at := s.states[state]
	return state != 0 && at.bytes == 0 && s.rows[at.row+len(s.word)] <= s.edits
}

func (s *speller) Accept(state int, c byte) int {
	if s.steps++; state == 0 || s.steps > maxSpellerSteps {
		return 0
	}
	next := s.states[state]
	next.partial[next.bytes] = c
	next.bytes++
	if utf8.FullRune(next.partial[:next.bytes]) {
		letter, _ := utf8.DecodeRune(next.partial[:next.bytes])
		row := len(s.rows)
		if s.appendRow(next, letter); slices.Min(s.rows[row:]) > s.edits {
			s.rows = s.rows[:row]
			return 0
		}
		next = spellerState{row: row, previous: next.row, last: letter}
	}
	s.states = append(s.states, next)
	return len(s.states) - 1
}

func (s *speller) appendRow(from spellerState, letter rune) {
	above, twoAbove := s.rows[from.row:], s.rows[from.previous:]
	distance := above[0] + 1
	s.rows = append(s.rows, distance)
	for i, want := range s.word {
		change := above[i]
		if want != letter {
			change++
		}
		distance = min(change, distance+1, above[i+1]+1)
		if i > 0 && want == from.last && s.word[i-1] == letter {
			distance = min(distance, twoAbove[i-1]+1)
		}
		s.rows = append(s.rows, distance)
	}
}
