package text

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/bm25"
)

// tableDistance is the optimal string alignment distance from the textbook.
func tableDistance(a, b []rune) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			if i == 0 || j == 0 {
				d[i][j] = i + j
				continue
			}
			d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			if a[i-1] == b[j-1] {
				d[i][j] = d[i-1][j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				d[i][j] = min(d[i][j], d[i-2][j-2]+1)
			}
		}
	}
	return d[len(a)][len(b)]
}

func TestNearWordsAgreeWithTheDistanceTable(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	alphabet := []rune("abcdжя")
	vocabulary := make([]string, 1500)
	for i := range vocabulary {
		for range 1 + r.IntN(6) {
			vocabulary[i] += string(alphabet[r.IntN(len(alphabet))])
		}
	}
	var builder Builder
	builder.Add(analysis.Lookup(analysis.None), []bm25.Field{{Text: strings.Join(vocabulary, " "), Weight: bm25.Body}})
	reader := finish(t, &builder, 1)
	for i, word := range vocabulary[:60] {
		allowed := 1 + i%2
		letters := []rune(word)
		got, want := map[string]int{}, map[string]int{}
		reader.words.near(word, allowed, func(near string, edits int, _ uint64) { got[near] = edits })
		for _, other := range vocabulary {
			d := tableDistance(letters, []rune(other))
			if d <= 1 || d <= allowed && []rune(other)[0] == letters[0] {
				want[other] = d
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("within %d of %q: got %v, want %v", allowed, word, got, want)
		}
	}
}
