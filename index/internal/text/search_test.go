package text

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/index/internal/top"
	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/bm25"
	"github.com/anole/anole/internal/dirmode"
	"github.com/anole/anole/internal/testenv"
)

var must = testenv.Must

// chunk is a chunk as the naive scorer sees it. Its words are too short to be
// stemmed, so its language does not change its terms.
type chunk struct{ body, title []string }

func (c chunk) length() float64 {
	return float64(len(c.body)*int(bm25.Body) + len(c.title)*int(bm25.Title))
}

func (c chunk) frequency(word string) (f float64) {
	for weight, words := range map[bm25.Weight][]string{bm25.Body: c.body, bm25.Title: c.title} {
		for _, w := range words {
			if w == word {
				f += float64(weight)
			}
		}
	}
	return f
}

func (c chunk) holds(phrase []string) bool {
	want := " " + strings.Join(phrase, " ") + " "
	return strings.Contains(" "+strings.Join(c.body, " ")+" | "+strings.Join(c.title, " ")+" ", want)
}

func randomWords(z *rand.Zipf, n int) []string {
	words := make([]string, n)
	for i := range words {
		k := z.Uint64()
		words[i] = fmt.Sprintf("q%c%c", 'a'+k%26, 'a'+k/26)
	}
	return words
}

func finish(t *testing.T, builder *Builder, size int) *Reader {
	path := filepath.Join(t.TempDir(), "segment")
	out, err := container.Create(path, 1, dirmode.Mode{})
	must(t, err)
	manifest, err := builder.Finish(t.Context(), out)
	must(t, err)
	must(t, out.Commit(manifest))
	file, err := container.Open(path, 1, &manifest)
	must(t, err)
	t.Cleanup(func() { must(t, file.Close()) })
	reader, err := Open(file, manifest, size)
	must(t, err)
	return reader
}

func randomSegments(t *testing.T, r *rand.Rand, z *rand.Zipf, sizes ...int) (segments []Segment, chunks [][]chunk) {
	for _, size := range sizes {
		var builder Builder
		var added []chunk
		for range size {
			c := chunk{body: randomWords(z, r.IntN(1+r.IntN(40))), title: randomWords(z, r.IntN(3))}
			added = append(added, c)
			language := analysis.Lookup([]string{"english", "english", "english", "french"}[r.IntN(4)])
			builder.Add(language, []bm25.Field{
				{Text: strings.Join(c.body, " "), Weight: bm25.Body},
				{Text: strings.Join(c.title, " "), Weight: bm25.Title},
			})
		}
		segments = append(segments, finish(t, &builder, size).Without(bitset.New(0)))
		chunks = append(chunks, added)
	}
	return segments, chunks
}

// naiveScores is BM25 from the textbook, over the most that the query can score.
func naiveScores(chunks []chunk, words []string) []float64 {
	n := float64(len(chunks))
	var mean, most float64
	for _, c := range chunks {
		mean += c.length() / n
	}
	scores := make([]float64, len(chunks))
	for at, word := range words {
		var holders []int
		for i, c := range chunks {
			if slices.Contains(c.body, word) || slices.Contains(c.title, word) {
				holders = append(holders, i)
			}
		}
		count := float64(max(len(holders), 1))
		idf := math.Log(1 + (n-count+0.5)/(count+0.5))
		// In a short query, a repeat counts half.
		if slices.Contains(words[:at], word) {
			idf /= 2
		}
		most += idf
		for _, i := range holders {
			f := chunks[i].frequency(word) / float64(bm25.Body)
			scores[i] += idf * f / (f + 1.2*(0.25+0.75*chunks[i].length()/mean))
		}
	}
	for i := range scores {
		scores[i] /= most
	}
	return scores
}

func TestPrunedSearchAgreesWithNaiveScorer(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	z := rand.NewZipf(r, 1.1, 2, 26*26-1)
	segments, chunks := randomSegments(t, r, z, 2*window+5, 1, blockSize, window/2)
	all := slices.Concat(chunks...)
	for range 60 {
		words := randomWords(z, 1+r.IntN(7))
		q := NewQuery(segments, strings.Join(words, " "), false)
		naive := naiveScores(all, words)
		excludedShare := []float64{0, 0.3, 0.99}[r.IntN(3)]
		excludedRun := r.IntN(2) * r.IntN(2*window)

		var want []top.Item
		var excluded []*bitset.BitSet
		for i := range segments {
			numbers := make([]uint32, len(chunks[i]))
			for j := range numbers {
				numbers[j] = uint32(j)
			}
			excluded = append(excluded, bitset.New(0))
			for j, score := range q.Scores(i, numbers) {
				if math.Abs(score-naive[j]) > 1e-7 {
					t.Fatalf("%v: chunk %d of segment %d scores %v, want %v", words, j, i, score, naive[j])
				}
				if r.Float64() < excludedShare || j < excludedRun {
					excluded[i].Set(uint(j))
				} else if score > 0 {
					want = append(want, top.Item{Score: score, Segment: uint32(i), Chunk: uint32(j)})
				}
			}
			naive = naive[len(numbers):]
		}
		slices.SortFunc(want, top.Compare)
		for _, n := range []int{1, 10, 300} {
			got, err := q.Top(t.Context(), n, excluded)
			must(t, err)
			if !slices.Equal(got, want[:min(n, len(want))]) {
				t.Fatalf("%v: pruning changes the best %d", words, n)
			}
		}
	}
}

func TestPhrasesAgreeWithSubstringSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	z := rand.NewZipf(r, 1.5, 1, 30)
	segments, chunks := randomSegments(t, r, z, 1000)
	for range 60 {
		phrase := randomWords(z, 1+r.IntN(4))
		found, err := NewQuery(segments, `"`+strings.Join(phrase, " ")+`"`, false).WithPhrases(t.Context(), 0)
		must(t, err)
		for i, c := range chunks[0] {
			if got := found.Test(uint(i)); got != c.holds(phrase) {
				t.Fatalf("%v in %v: got %v", phrase, c, got)
			}
		}
	}
}
