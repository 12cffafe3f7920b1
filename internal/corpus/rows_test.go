package corpus

import (
	"slices"
	"strings"
	"testing"
)

func TestRowsComeBackFromTheirJumps(t *testing.T) {
	for _, rows := range [][]int{{4, 5, 6}, {1, 3, 4, 9}, {0, 0, 1, 2}, {7, 0, 2, 3}, {5, 0}} {
		numbered := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return row == 0 })
		chunk := Chunk{Place: Place{Rows: [2]int{slices.Min(numbered), slices.Max(numbered)}}, RowJumps: RowJumps(rows)}
		got := chunk.RowOfEachLine(strings.Repeat("line\n", len(rows)))
		if !slices.Equal(got, rows) {
			t.Errorf("%v came back as %v", rows, got)
		}
	}
}

func TestRowsAreNotGuessedForAChunkStoredWithoutJumps(t *testing.T) {
	chunk := Chunk{Place: Place{Rows: [2]int{1, 5}}}
	got := chunk.RowOfEachLine("a\nb\nc")
	if !slices.Equal(got, []int{0, 0, 0}) {
		t.Errorf("got %v", got)
	}
}
