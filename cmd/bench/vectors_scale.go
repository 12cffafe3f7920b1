package main

import (
	"context"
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

const (
	// commitChunks is about what an ingest commits at a time.
	commitChunks   = 400
	scaleQuestions = 200
	// recallQuestions is smaller, because each needs a scan of the whole index.
	recallQuestions = 50
	// scaleRounds is how often each index is timed. The best round counts.
	scaleRounds = 3
)

// scaled is a synthetic index of one size.
type scaled struct {
	name     string
	segments []*index.Segment
	searcher *index.Searcher
}

// scale compares an index of some chunks with one of a tenth as many.
func (b *bench) scale(ctx context.Context, chunks int) error {
	dir, err := os.MkdirTemp("", "anole-scale-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	generator := newSynthetic(0)
	questions := make([]corpus.Query, scaleQuestions)
	for i := range questions {
		questions[i] = generator.question()
	}

	var both [2]scaled
	for i, size := range []int{chunks / 10, chunks} {
		defer both[i].close()
		if err := b.openScaled(ctx, &both[i], dir, size, questions[0]); err != nil {
			return err
		}
		if err := b.scaledRecall(ctx, &both[i], questions[:recallQuestions]); err != nil {
			return err
		}
	}

	for _, mode := range []string{"keyword", "vector", "hybrid"} {
		best := [2]float64{math.Inf(1), math.Inf(1)}
		for range scaleRounds {
			for i := range both {
				p50, err := both[i].medianSearch(ctx, mode, questions)
				if err != nil {
					return err
				}
				best[i] = min(best[i], p50)
			}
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
		path := filepath.Join(dir, fmt.Sprintf("%d-%d.seg", chunks, key))
		logf("writing %d chunks", segment.Live)
		generator := newSynthetic(uint64(key))
		document := func(i int) *corpus.Document { return generator.document(uint64(key + i)) }
		if err := writeSegment(ctx, path, "english", documents, document); err != nil {
			return err
		}
		paths = append(paths, path)
		key += documents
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
	b.record(s.name, "open_and_search_ms", milliseconds(time.Since(start)))
	b.record(s.name, "open_ms", milliseconds(opened))
	return err
}

// scaledRecall compares the default search with one so wide that it scans.
func (b *bench) scaledRecall(ctx context.Context, s *scaled, questions []corpus.Query) error {
	var isFound []float64
	for _, q := range questions {
		vector := q.Vectors[corpus.TextSpace]
		found, err := s.searcher.Nearest(ctx, corpus.TextSpace, vector, neighbours, 0)
		if err != nil {
			return err
		}
		exact, err := s.searcher.Nearest(ctx, corpus.TextSpace, vector, neighbours, math.MaxInt32)
		if err != nil {
			return err
		}
		for _, want := range exact {
			isWanted := func(hit corpus.Hit) bool { return hit.Key == want.Key && hit.Chunk == want.Chunk }
			isFound = append(isFound, indicator(slices.ContainsFunc(found, isWanted)))
		}
	}
	b.record(s.name, "recall_by_default", mean(isFound))
	return nil
}

// medianSearch returns the median time of a search, in milliseconds.
func (s *scaled) medianSearch(ctx context.Context, mode string, questions []corpus.Query) (float64, error) {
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
		times = append(times, milliseconds(time.Since(start)))
	}
	return median(times), nil
}

func (s *scaled) close() {
	for _, segment := range s.segments {
		_ = segment.Close()
	}
}
