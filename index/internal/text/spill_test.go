package text

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/bm25"
	"github.com/anole/anole/internal/dirmode"
)

func TestSpillingChangesNoByte(t *testing.T) {
	write := func(most int) []byte {
		dir := t.TempDir()
		path := filepath.Join(dir, "segment")
		z := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.2, 1, 600)
		var builder Builder
		for range 2000 {
			text := strings.Join(randomWords(z, 30), " ")
			builder.Add(analysis.Lookup(analysis.None), []bm25.Field{{Text: text, Weight: bm25.Body}})
			if builder.Held() > most {
				must(t, builder.Spill(path+".postings", dirmode.Mode{}))
			}
		}
		out, err := container.Create(path, 1, dirmode.Mode{})
		must(t, err)
		manifest, err := builder.Finish(t.Context(), out)
		must(t, err)
		must(t, out.Commit(manifest))
		if entries, _ := os.ReadDir(dir); len(entries) != 1 {
			t.Errorf("left behind: %v", entries)
		}
		data, err := os.ReadFile(path)
		must(t, err)
		return data
	}
	want := write(1 << 30)
	for _, most := range []int{-1, 1000, 50_000} {
		if !bytes.Equal(write(most), want) {
			t.Errorf("a spill above %d bytes gives another segment", most)
		}
	}
}
