package index

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/corpus"
)

func wantEmpty(t *testing.T, dir string) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("left behind: %v, %v", entries, err)
	}
}

func TestWriterRefusesBadDocuments(t *testing.T) {
	for want, spoil := range map[string]func(*corpus.Document){
		"comes after":    func(d *corpus.Document) { d.Key = 1 },
		"outside a text": func(d *corpus.Document) { d.Chunks[0].End = 99 },
		"3 dimensions":   func(d *corpus.Document) { embed(&d.Chunks[0], unit(1, 2, 3)) },
		"not finite":     func(d *corpus.Document) { embed(&d.Chunks[0], []float32{0, float32(math.Inf(1))}) },
	} {
		dir := t.TempDir()
		w, err := Create(filepath.Join(dir, "segment"), Options{})
		must(t, err)
		good, bad := document(1, "a"), document(2, "b")
		embed(&good.Chunks[0], unit(1, 2))
		must(t, w.Add(good))
		spoil(bad)
		err = w.Add(bad)
		if err == nil || !strings.Contains(err.Error(), want) || !errors.Is(w.Finish(t.Context()), err) {
			t.Errorf("got %v, want a lasting error with %q", err, want)
		}
		wantEmpty(t, dir)
	}
}

func TestUnfinishedSegmentLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, stop := range []func(*Writer){(*Writer).Abort, func(w *Writer) {
		if err := w.Finish(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("Finish gives %v", err)
		}
	}} {
		w, err := Create(filepath.Join(dir, "segment"), Options{})
		must(t, err)
		must(t, w.Add(document(1, "a")))
		stop(w)
		wantEmpty(t, dir)
	}
	_, err := Create(filepath.Join(dir, "segment"), Options{Language: "klingon"})
	if err == nil || !strings.Contains(err.Error(), "spanish") {
		t.Errorf("an unknown language gives %v", err)
	}
	wantEmpty(t, dir)
}

func TestAbortRemovesSpilledPostings(t *testing.T) {
	dir := t.TempDir()
	w, err := Create(filepath.Join(dir, "segment"), Options{Language: "none"})
	must(t, err)
	must(t, w.Add(document(1, strings.Repeat("a ", maxHeld+1))))
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("no scratch file among %v", entries)
	}
	w.Abort()
	wantEmpty(t, dir)
}

func TestEveryLanguageFindsItsWords(t *testing.T) {
	const text = "Häuser running canciones домами الكتابات புத்தகங்கள் kitapları"
	for _, language := range Languages() {
		s := NewSearcher([]*Segment{build(t, Options{Language: language}, document(1), document(2, "", text))}, nil)
		for word := range strings.FieldsSeq(text) {
			hits := search(t, s, corpus.Query{Text: word})
			if len(hits) != 1 || hits[0].Key != 2 || hits[0].Chunk != 1 {
				t.Errorf("%s: %q finds %v", language, word, hits)
			}
		}
	}
}

func TestWritingIsRepeatable(t *testing.T) {
	if !slices.Equal(sampleSegment(t), sampleSegment(t)) {
		t.Error("the same documents give different bytes")
	}
}

func TestHugeChunk(t *testing.T) {
	s := searcherOf(t, documentsOf(strings.Repeat("word ", 100_000)+"needle end", "word")...)
	wantKeys(t, s, corpus.Query{Text: `"word needle"`}, 1)
	wantKeys(t, s, corpus.Query{Text: "word"}, 1, 2)
}
