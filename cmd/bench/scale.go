package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/merge"
)

// commitChunks is about what an ingest commits at a time.
const commitChunks = 400

// scaled is a synthetic index of one size.
type scaled struct {
	name     string
	segments []*index.Segment
	searcher *index.Searcher
}

// scale compares an index of some chunks with one of a tenth as many. Their
// segments are kept in dir, if it is given.
func (b *bench) scale(ctx context.Context, chunks int, dir string) (err error) {
	if dir == "" {
		if dir, err = os.MkdirTemp("", "anole-scale-"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	} else if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	made, questions := newSynthetic(0), make([]corpus.Query, 200)
	for i := range questions {
		questions[i] = made.question()
	}
	var both [2]scaled
	for i, size := range []int{chunks / 10, chunks} {
		defer both[i].close()
		if err := b.openScaled(ctx, &both[i], dir, size, questions[0]); err != nil {
			return err
		}
		if err := b.scaledRecall(ctx, &both[i], questions[:50]); err != nil {
			return err
		}
	}
	for _, mode := range []string{"keyword", "vector", "hybrid"} {
		best := [2]float64{math.Inf(1), math.Inf(1)}
		for round := range 2 * 3 {
			p50, err := both[round%2].median(ctx, mode, questions)
			if err != nil {
				return err
			}
			best[round%2] = min(best[round%2], p50)
		}
		for i, p50 := range best {
			b.record(both[i].name, mode+"_p50_ms", p50)
		}
		b.record("anole", mode+"_p50_ratio", best[1]/best[0])
	}
	return nil
}

// segmentsAfterIngest returns what the merge policy leaves of one long ingest.
func segmentsAfterIngest(chunks int) (segments []merge.Segment) {
	for left := chunks; left > 0; left -= commitChunks {
		segments = append(segments, merge.Segment{Live: min(left, commitChunks)})
		for run, ok := merge.Crowded(segments); ok; run, ok = merge.Crowded(segments) {
			segments = merge.Apply(segments, run)
		}
	}
	for run, ok := merge.Tidy(segments, chunks); ok; run, ok = merge.Tidy(segments, chunks) {
		segments = merge.Apply(segments, run)
	}
	return segments
}

func (b *bench) openScaled(ctx context.Context, s *scaled, dir string, chunks int, first corpus.Query) error {
	s.name = fmt.Sprintf("anole/%d", chunks)
	var paths []string
	key := 1
	for _, segment := range segmentsAfterIngest(chunks) {
		documents := segment.Live / documentChunks
		path := filepath.Join(dir, fmt.Sprintf("%d+%d.seg", key, documents))
		if _, err := os.Stat(path); err != nil {
			logf("writing %d chunks", segment.Live)
			if err := writeSynthetic(ctx, path, key, documents); err != nil {
				return err
			}
		}
		paths, key = append(paths, path), key+documents
	}
	b.record(s.name, "segments", float64(len(paths)))

	start := time.Now()
	for _, path := range paths {
		segment, err := index.Open(path)
		if err != nil {
			return err
		}
		s.segments = append(s.segments, segment)
	}
	s.searcher = index.NewSearcher(s.segments, nil)
	opened := time.Since(start)
	_, err := s.searcher.Search(ctx, first)
	b.record(s.name, "open_and_search_ms", 1000*time.Since(start).Seconds())
	b.record(s.name, "open_ms", 1000*opened.Seconds())
	return err
}

func writeSynthetic(ctx context.Context, path string, firstKey, documents int) error {
	w, err := index.Create(path, index.Options{Language: "english"})
	if err != nil {
		return err
	}
	defer w.Abort()
	made := newSynthetic(uint64(firstKey))
	for i := range documents {
		if err := cmp.Or(ctx.Err(), w.Add(made.document(uint64(firstKey+i)))); err != nil {
			return err
		}
	}
	return w.Finish(ctx)
}

// scaledRecall compares the default search with one so wide that it scans.
func (b *bench) scaledRecall(ctx context.Context, s *scaled, questions []corpus.Query) error {
	hits, wanted := 0, 0
	for _, q := range questions {
		found, err := s.searcher.Nearest(ctx, corpus.TextSpace, q.Vectors[corpus.TextSpace], neighbours, 0)
		exact, exactErr := s.searcher.Nearest(ctx, corpus.TextSpace, q.Vectors[corpus.TextSpace], neighbours, math.MaxInt32)
		if err := errors.Join(err, exactErr); err != nil {
			return err
		}
		for _, want := range exact {
			if wanted++; slices.ContainsFunc(found, func(h corpus.Hit) bool { return h.Key == want.Key && h.Chunk == want.Chunk }) {
				hits++
			}
		}
	}
	b.record(s.name, "recall_by_default", float64(hits)/float64(max(wanted, 1)))
	return nil
}

// median returns the median time of a search, in milliseconds.
func (s *scaled) median(ctx context.Context, mode string, questions []corpus.Query) (float64, error) {
	var times []float64
	for _, q := range questions {
		switch mode {
		case "keyword":
			q.Vectors = nil
		case "vector":
			q.Text = ""
		}
		start := time.Now()
		if _, err := s.searcher.Search(ctx, q); err != nil {
			return 0, err
		}
		times = append(times, 1000*time.Since(start).Seconds())
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

func (s *scaled) close() {
	for _, segment := range s.segments {
		_ = segment.Close()
	}
}
